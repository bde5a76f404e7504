"""Any agent, ready to be asked."""

import copy
import operator
import random
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

from . import _native
from ._bridge import Guest, Policy
from ._native import Match, Position
from ._streams import QUESTION, Stream

Answer: TypeAlias = str | Mapping[str, str]
"""A move, or a dict of the `move` and a `note` for the log."""


class Chooser(Protocol):
    def choose(self, position: Position, /) -> Answer: ...


AgentLike: TypeAlias = str | Policy | Callable[[Position], Answer] | Chooser


class Rating(NamedTuple):
    """A move, with its value and that value's standard error where the agent has them."""

    move: str
    value: float | None
    error: float | None


class Agent:
    """What `cardlab.agent` returns. It plays any game that it knows, and can be pickled if its source can.

    Each method takes its chance from `seed` if you give one; else from the seed of the position
    that cardlab is asking your own agent about; else from the agent's own stream.
    """

    def __init__(self, source: AgentLike, *, seed: int | None = None) -> None:
        self.source: AgentLike = source.source if isinstance(source, Agent) else source
        self._stream = Stream() if seed is None else random.Random(operator.index(seed))
        if isinstance(self.source, str):
            self._native = _native.Agent(self.source, [])
        else:
            self._native = _native.Agent("python", [("python", Guest(self.source))])

    def _seed(self, seed: int | None, position: Position | None = None) -> int:
        if seed is not None:
            return seed
        if QUESTION.seeds is not None:
            return next(QUESTION.seeds) % 2**64
        return position.seed if isinstance(position, Position) and position.seed else self._stream.getrandbits(64)

    def choose(self, position: Position, *, seed: int | None = None) -> str:
        """The agent's move."""
        return self._native.choose(position, self._seed(seed, position))

    __call__ = choose

    def rate(self, position: Position, *, seed: int | None = None) -> list[Rating]:
        """Every legal move, best first, as `cardlab advise` lists them."""
        return [Rating(*rated) for rated in self._native.rate(position, self._seed(seed, position))]

    def chances(self, position: Position) -> dict[str, float] | None:
        """The chance of each move that the agent might play, or None if it does not know them."""
        chances = self._native.chances(position)
        return None if chances is None else dict(chances)

    def play(self, match: Match, *, seed: int | None = None) -> str:
        """Makes the move of the seat to move, and returns it."""
        return self._native.play(match, self._seed(seed))

    def finish_hand(self, match: Match, *, seed: int | None = None) -> None:
        """Plays every seat until the present hand is over. It does nothing once the match is."""
        self._native.finish_hand(match, self._seed(seed))

    def __deepcopy__(self, memo: dict[int, Any]) -> "Agent":
        # A built-in agent remembers nothing, so it need not be built again.
        if isinstance(self.source, str) and not re.search(r"(?i)\b(exec|py)\s*:", self.source):
            twin = object.__new__(Agent)
            vars(twin).update(vars(self))
        else:
            twin = Agent(copy.deepcopy(self.source, memo))
        twin._stream = copy.deepcopy(self._stream, memo)
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        return Agent, (self.source,), {"_stream": self._stream}

    def __repr__(self) -> str:
        return f"cardlab.agent({self.source!r})"


def agent(source: AgentLike, *, seed: int | None = None) -> Agent:
    """An agent from a name, such as "ismcts:iterations=200", a function, an object or a Policy.

    Each has a random stream of its own, which is the same whenever the script is run. With a
    `seed` it has that seed's stream, wherever it is made.
    """
    return Agent(source, seed=seed)
