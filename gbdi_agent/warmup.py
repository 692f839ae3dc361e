"""Compiling the kernel before any clock runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from diplomacy import Game
from numba.core import event

from gbdi_agent.agent import choose_orders
from gbdi_agent.beliefs import Belief
from gbdi_agent.settings import BeliefSettings


@contextmanager
def watching_compilation(on_compile: Callable[[], None]) -> Iterator[None]:
    """`on_compile` is called once, if the kernel is not in numba's cache."""
    announce = cache(on_compile)

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            announce()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


@cache
def warm_up() -> None:
    """Load or compile every part of the kernel."""
    game = Game(map_name="pure")
    choose_orders(game, "FRANCE", effort="quick", seed=0)
    game.clear_units("FRANCE")
    game.set_current_phase("W1901A")
    choose_orders(game, "FRANCE", effort="quick", seed=0)
    Belief.of_stranger(BeliefSettings()).accepts(0.0)
