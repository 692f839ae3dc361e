"""Optional dependencies."""

from importlib.util import find_spec

from planner.errors import InputError


def require(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise InputError(f'this needs {module}; install it with: pip install "gbdi-agent[{extra}]"')
