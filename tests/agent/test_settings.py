import re
from pathlib import Path

import pytest

from gbdi_agent.settings import Settings, describe_range
from planner.errors import InputError

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
MARK = "## Reference\n"


def load(tmp_path, content):
    path = tmp_path / "settings.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Settings.load(path)


def test_a_file_from_windows_changes_only_what_it_names(tmp_path):
    settings = load(tmp_path, "\ufeff\r\n[Search]\r\n  Population = 7\r\nmutation=1\r\n")
    assert settings == Settings().updated({"search.population": 7, "search.mutation": 1.0})
    assert settings.search.population == 7


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[search]\npopulaton = 7", "did you mean population under [search]"),
        ("population = 7", "did you mean population under [search]"),
        ("[search]\npopulation = 1", "search.population cannot be 1; use a whole number from 4"),
        ("[search]\nmutation = nan", "search.mutation cannot be nan; use a number from 0 to 1"),
        ("[negotiation]\nenabled = 'no'", "use true or false"),
        ("[search\n", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("[search]".encode("utf-16"), "save it as UTF-8"),
        ("#" * 200_000, "limit"),
    ],
    ids=range(9),
)
def test_errors_name_the_key_and_the_fix(tmp_path, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(tmp_path, content)


def reference():
    lines, section = [], None
    for key, field in Settings.fields():
        table, name = key.split(".")
        if table != section:
            section = table
            lines += [
                "",
                f"### `[{table}]`",
                "",
                "| Key | Default | Range | Meaning |",
                "|---|---|---|---|",
            ]
        values = describe_range(field).removeprefix("a ").replace("number from ", "")
        lines.append(
            f"| `{name}` | {str(field.default).lower()} | {values} | {field.description} |"
        )
    return "\n".join(lines) + "\n"


def test_the_reference_page_is_current():
    current = PAGE.read_text(encoding="utf-8").split(MARK)[1]
    assert current == reference(), "run: python -m tests.agent.test_settings"


if __name__ == "__main__":
    introduction = PAGE.read_text(encoding="utf-8").split(MARK)[0]
    PAGE.write_text(introduction + MARK + reference(), encoding="utf-8")
