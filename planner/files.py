"""Reading the small text files that people write."""

from pathlib import Path

from planner.errors import InputError


def read_text(path: Path, limit: int) -> str:
    """At most `limit` characters. A pipe has no size to check beforehand, so the read is cut."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > limit:
        raise InputError(f"{path} is over the limit of {limit:,} characters")
    return text
