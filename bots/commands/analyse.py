"""`gbdi analyse`: a report on saved games."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from bots.commands.common import (
    GameOption,
    JsonOption,
    PageOption,
    compile_kernel,
    note,
    page_path,
    plain_errors,
    seldom_collecting,
)
lazy from bots.analysis.checking import load_properties
lazy from bots.analysis.report import Report
lazy from bots.analysis.study import Study
lazy from bots.engines.engine import printable

_FINDINGS_SHOWN = 10


def analyse(
    records: Annotated[
        list[Path],
        typer.Argument(
            metavar="RECORD...",
            help="Records or saved games of the engine's, or folders of gbdi play and gbdi match.",
        ),
    ],
    out: PageOption = None,
    properties: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE.py", help="Also check each function of this file as a property."
        ),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop after this many games.")
    ] = None,
    game: GameOption = None,
    as_json: JsonOption = False,
) -> None:
    """Replay, audit and explain saved games, in one HTML report.

    Exits with 1 if the audit finds a difference or a violation, and 2 if a file cannot be read.
    """
    with plain_errors(), seldom_collecting():
        path = page_path(out, "analysis.html", as_json)
        report = Report(load_properties(properties or ()), has_page=path is not None)
        compile_kernel()
        for study in islice(report.read(records, game), games):
            _tell(study)
        for problem in report.unreadable:
            note(f"Error: {printable(problem)}")
        if report.games and path:
            path.write_text(report.page(), encoding="utf-8")
            note(f"Wrote {path}")
        if report.games and as_json:
            typer.echo(json.dumps(report.document()))
    if report.unreadable:
        raise typer.Exit(2)
    if any(each["audit"]["findings"] for each in report.games):
        raise typer.Exit(1)


def _tell(study: Study) -> None:
    checked, findings = study.audit, study.audit.findings
    counts = f"phases {checked.phases}, messages {checked.messages:,}"
    counts += f", deals {len(study.result.deals)}"
    note(f"{study.source}: {counts}; the audit {'FAILS' if findings else 'passes'}")
    for finding in findings[:_FINDINGS_SHOWN]:
        place = finding.phase + (f", message {finding.message}" if finding.message else "")
        note(printable(f"  {place}: {finding.detail}"))
    if len(findings) > _FINDINGS_SHOWN:
        note(f"  and {len(findings) - _FINDINGS_SHOWN} more")
