"""What the PettingZoo and Gymnasium environments share."""

import operator
import secrets
from collections.abc import Mapping
from typing import Any, Literal, SupportsIndex

import numpy as np
from gymnasium import spaces

from ._encoding import encoding
from ._native import Match

Unit = Literal["hand", "game"]
Reward = Literal["margin", "win"]

# More than any side can score in a hand. Pishti has 16 points and at most 260 for pishtis.
HAND_BOUNDS = {"pishti": 300.0, "pishti-teams": 300.0, "pits": 100.0}


class Episodes:
    """One match after another, on the training deals of a seed."""

    def __init__(
        self, game: str, unit: Unit, rules: Mapping[str, object] | None, reward: Reward, render_mode: str | None
    ) -> None:
        if reward not in ("margin", "win"):
            raise ValueError(f'`reward` must be "margin" or "win", not {reward!r}')
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'`render_mode` must be None, "ansi" or "human", not {render_mode!r}')
        self.encoding = encoding(game)
        self._unit, self._rules, self._reward, self._render_mode = unit, rules, reward, render_mode
        self.seed: int | None = None
        self.deal = -1
        self.match = Match(game, unit=unit, rules=rules, training=True)
        self._paid = self.match.margins

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, self.encoding.highest, (self.encoding.size,), np.int8)

    def begin(self, seed: int | None) -> None:
        """A seed starts from its first deal, and without one the next deal follows."""
        seed, deal = (self.seed, self.deal + 1) if seed is None else (seed, 0)
        # It is drawn this late so that copies and forks of a new environment get their own.
        seed = secrets.randbits(63) if seed is None else seed
        self.match = Match(self.encoding.game, seed=seed, deal=deal, unit=self._unit, rules=self._rules, training=True)
        self.seed, self.deal, self._paid = seed, deal, self.match.margins

    def play(self, action: SupportsIndex) -> None:
        self.match.play(self.match.position().move_of(operator.index(action)))

    def pay(self) -> list[float]:
        """Each seat's reward since the last call."""
        if self._reward == "margin":
            paid, self._paid = self._paid, self.match.margins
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

    def render(self, seat: int) -> str | None:
        """What one seat knows, a field to a line."""
        if self._render_mode is None:
            return None
        fields = self.match.position(seat).to_dict()
        hidden = ("protocol", "rules", "legal", "short_list", "seed", "taken")
        text = "\n".join(f"{name}: {value}" for name, value in fields.items() if name not in hidden)
        if self._render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None
