"""The agent of the stored runs `function`, `revised`, `revised-stopped` and `factory`."""

from collections.abc import Callable

import cardlab


def nth(place: int = 0) -> Callable[[cardlab.Position], str]:
    return lambda position: position.legal_moves()[place]
