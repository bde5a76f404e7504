"""What the PettingZoo and Gymnasium environments share."""

import operator
import secrets
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._encoding import encoding
from ._native import Match, Position
from ._picture import picture
from ._vector import Reward, Unit

RENDER_MODES = ["ansi", "human", "rgb_array"]

# More than any side can score in a hand. Pishti has 16 points and at most 260 for pishtis.
HAND_BOUNDS = {"pishti": 300.0, "pishti-teams": 300.0, "pits": 100.0}


def known_options(options: Mapping[str, Any] | None, *names: str) -> Mapping[str, Any]:
    """The `options` of a reset, checked."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"`options` must be a dict, not {type(options).__name__}")
    for name in options or {}:
        if name not in names:
            raise ValueError(f"`options` takes {' and '.join(map(repr, names))}, not {name!r}")
    return options or {}


class Episodes:
    """One match after another, on the training deals of a seed."""

    def __init__(
        self, game: str, unit: Unit, rules: Mapping[str, object] | None, reward: Reward, render_mode: str | None
    ) -> None:
        if reward not in ("margin", "points", "win"):
            raise ValueError(f'`reward` must be "margin", "points" or "win", not {reward!r}')
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"`render_mode` must be None or one of {RENDER_MODES}, not {render_mode!r}")
        self.encoding = encoding(game)
        self._unit, self._rules, self._reward, self._render_mode = unit, rules, reward, render_mode
        self.seed: int | None = None
        self.deal = -1
        self.match = Match(game, unit=unit, rules=rules, training=True)
        self._paid = self._totals()

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, self.encoding.highest, (self.encoding.size,), np.int8)

    def begin(self, seed: int | None, deal: int | None) -> None:
        """Unless `deal` is given, a seed starts from its first, and without one the next follows."""
        if deal is None:
            deal = self.deal + 1 if seed is None else 0
        seed = self.seed if seed is None else seed
        # It is drawn this late so that copies and forks of a new environment get their own.
        seed = secrets.randbits(63) if seed is None else seed
        self.match = Match(self.encoding.game, seed=seed, deal=deal, unit=self._unit, rules=self._rules, training=True)
        self.seed, self.deal, self._paid = seed, deal, self._totals()

    def mask(self, position: Position) -> NDArray[np.bool_]:
        """The last one allows action 0, since a softmax over no action would fail."""
        mask = position.mask()
        mask[0] |= self.match.is_over
        return mask

    def play(self, action: SupportsIndex) -> None:
        self.match.play(self.match.position().move_of(operator.index(action)))

    def _totals(self) -> list[float]:
        return [float(score) for score in self.match.scores] if self._reward == "points" else self.match.margins

    def pay(self) -> list[float]:
        """Each seat's reward since the last call."""
        if self._reward != "win":
            paid, self._paid = self._paid, self._totals()
            return [now - before for now, before in zip(self._paid, paid, strict=True)]
        winner, sides = self.match.winner, self.encoding.sides
        if winner is None:
            return [0.0] * self.encoding.seats
        return [1.0 if seat % sides == winner else -1 / (sides - 1) for seat in range(self.encoding.seats)]

    def forfeit(self, seat: int) -> float:
        """A reward that leaves the episode's total below that of any legal play."""
        if self._reward == "win":
            return -100.0
        target = self.match.position(seat).to_dict()["rules"]["target"] if self._unit == "game" else 0
        lead = max(self._paid[seat], 0.0)
        return -(HAND_BOUNDS[self.encoding.game] + float(target) + lead)

    def render(self, seat: int) -> str | NDArray[np.uint8] | None:
        """What one seat knows, as a picture or a field to a line."""
        if self._render_mode is None:
            return None
        if self._render_mode == "rgb_array":
            return picture(self.match.position(seat))
        fields = self.match.position(seat).to_dict()
        hidden = ("protocol", "rules", "legal", "short_list", "seed", "taken")
        text = "\n".join(f"{name}: {value}" for name, value in fields.items() if name not in hidden)
        if self._render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None
