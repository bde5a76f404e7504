"""Thousands of games stepped in one call."""

import operator
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._agents import Agent
from ._encoding import encoding


class Step(NamedTuple):
    """New arrays with a row for each game. cardlab never writes to them again."""

    observations: NDArray[np.int8]
    """What the seat to move knows. Where a game has just ended, that is in the next one."""
    masks: NDArray[np.bool_]
    """Whether each action is legal."""
    seats: NDArray[np.int64]
    """The seat to move."""
    rewards: NDArray[np.float32]
    """A column for each seat: its side's points less the others' mean, in a hand that this step finished."""
    done: NDArray[np.bool_]
    """Whether the game ended, and another began."""
    winners: NDArray[np.int64]
    """The side that won, or -1 unless the game ended with a winner."""
    deals: NDArray[np.uint64]
    """The deal that is now in play, as `Match(..., training=True)` takes it."""


def _name(agent: str | Agent | None, role: str) -> str | None:
    source = agent.source if isinstance(agent, Agent) else agent
    if source is None or isinstance(source, str):
        return source
    raise TypeError(f"`{role}` must name a built-in agent. To play a seat from Python, leave it out and use step.seats")


class VectorEnv:
    """`num_envs` games that are stepped together, without the GIL, and start again by themselves.

    With no `opponent` you play every seat. With one, game `i` leaves you the side of seat `i % seats`, and a
    `partner` takes the other seat of that side. `skip_forced` plays for you wherever only one action is legal.
    The same seed gives the same arrays on any number of `threads`. No tournament deals its decks.
    """

    def __init__(
        self,
        game: str,
        num_envs: int,
        *,
        seed: int = 1,
        opponent: str | Agent | None = None,
        partner: str | Agent | None = None,
        threads: int = 1,
        unit: Literal["hand", "game"] = "hand",
        rules: Mapping[str, object] | None = None,
        skip_forced: bool = False,
    ) -> None:
        self.encoding = encoding(game)
        self.num_envs = num_envs
        for name, count in {"num_envs": num_envs, "threads": threads}.items():
            if not 0 < operator.index(count) < 2**32:
                raise ValueError(f"`{name}` must be a count from 1, not {count}")
        seating = {"games": num_envs, "threads": threads, "skip_forced": bool(skip_forced)}
        others = {"opponent": _name(opponent, "opponent"), "partner": _name(partner, "partner")}
        self._terms = (unit, {} if rules is None else rules, {**seating, **others})
        self._games = _native.Games(game, seed, *self._terms)

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game on its next deal or, with a `seed`, on that seed's first."""
        if seed is not None:
            self._games = _native.Games(self.encoding.game, seed, *self._terms)
        return Step(*self._games.reset())

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game. If any is illegal, ValueError names its game and nothing changes."""
        chosen = np.asarray(actions)
        if chosen.shape != (self.num_envs,):
            raise ValueError(f"the actions must have the shape ({self.num_envs},), one a game, not {chosen.shape}")
        if chosen.dtype.kind not in "iu":
            raise TypeError(f"the actions must be integers, not {chosen.dtype}")
        return Step(*self._games.step(np.require(chosen, np.int64, ["C", "A"])))

    def position(self, game: int) -> _native.Position:
        """The position behind one row of the latest step."""
        return self._games.position(game)

    def __repr__(self) -> str:
        return f"<cardlab.VectorEnv of {self.num_envs} games of {self.encoding.game}>"
