"""Thousands of games stepped in one call."""

import operator
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._agents import Agent
from ._bridge import Guest, Policy
from ._encoding import encoding
from ._lineup import Lineup

Unit = Literal["hand", "game"]
Reward = Literal["margin", "points", "win"]
Player: TypeAlias = str | Agent | Policy
Pool: TypeAlias = Player | Sequence[Player]
Arrays: TypeAlias = dict[str, Any]


class _Fields(NamedTuple):
    observations: NDArray[np.int8]
    """What the seat to move knows. Where a game has just ended, that is in the next one."""
    masks: NDArray[np.bool_]
    """Whether each action is legal."""
    seats: NDArray[np.int64]
    """The seat to move."""
    rewards: NDArray[np.float32]
    """A column for each seat: its side's reward for a hand that this step finished."""
    done: NDArray[np.bool_]
    """Whether the game ended, and another began."""
    winners: NDArray[np.int64]
    """The side that won, or -1 unless the game ended with a winner."""
    deals: NDArray[np.uint64]
    """The deal that is now in play, as `Match(..., training=True)` takes it."""


class Step(_Fields):
    """Arrays with a row for each game. cardlab never writes to them again, unless they are given as `out`."""

    states: NDArray[np.int8] | None = None
    """With `states=True`, each observation and then every hand. It is not among the seven that a step unpacks to."""


Out: TypeAlias = Step | Mapping[str, Any]


def _step(arrays: Arrays) -> Step:
    step = Step(*[arrays[name] for name in Step._fields])
    step.states = arrays["states"]
    return step


def for_each_game(name: str, values: Iterable[int | None], games: int, bound: int = 2**64) -> list[int | None]:
    """Checks a list of seeds, deals or seats."""
    numbers = [None if value is None else operator.index(value) for value in values]
    if len(numbers) != games:
        raise ValueError(f"there must be a `{name}` for each of the {games} games, not {len(numbers)}")
    for number in numbers:
        if number is not None and not 0 <= number < bound:
            raise ValueError(f"a `{name}` must be from 0 to {bound - 1}, not {number}")
    return numbers


class VectorEnv:
    """`num_envs` games that are stepped together, without the GIL, and start again by themselves.

    With no `opponent` you play every seat. With one, game `i` leaves you the side of seat `i % seats`, and a
    `partner` takes the other seat of that side. Each is a name or a Policy, and `opponent` may be a list of them, of
    which one is drawn for each seat and hand. `teacher` names the agent that `chances()` asks.

    `skip_forced` plays for you wherever only one action is legal, and `end_early` ends a single hand once no score
    can change. `states` gives each step every hand, for a critic. The same seed gives the same arrays on any number
    of `threads`. No tournament deals its decks. It can be copied and pickled, if its agents can.
    """

    def __init__(
        self,
        game: str,
        num_envs: int,
        *,
        seed: int = 1,
        opponent: Pool | None = None,
        partner: Player | None = None,
        teacher: str | Agent | None = None,
        threads: int = 1,
        unit: Unit = "hand",
        rules: Mapping[str, object] | None = None,
        reward: Reward = "margin",
        skip_forced: bool = False,
        end_early: bool = False,
        states: bool = False,
    ) -> None:
        self.encoding = encoding(game)
        self.num_envs = num_envs
        for name, count in {"num_envs": num_envs, "threads": threads}.items():
            if not 0 < operator.index(count) < 2**32:
                raise ValueError(f"`{name}` must be a count from 1, not {count}")
        if isinstance(getattr(teacher, "source", teacher), Policy):
            raise TypeError("a `teacher` is a name. A Policy can be called on a step's arrays")
        options = {"games": num_envs, "threads": threads, "reward": reward, **self._endings()}
        options |= {"skip_forced": bool(skip_forced), "end_early": bool(end_early)}
        self._terms = (seed, unit, dict(rules) if isinstance(rules, Mapping) else rules or {}, options)
        self._opponent, self._partner, self._teacher = opponent, partner, teacher
        self._layout: dict[str, tuple[tuple[int, ...], type]] = {
            "observations": ((num_envs, self.encoding.size), np.int8),
            "masks": ((num_envs, len(self.encoding.actions)), np.bool_),
            "seats": ((num_envs,), np.int64),
            "rewards": ((num_envs, self.encoding.seats), np.float32),
            "done": ((num_envs,), np.bool_),
            "winners": ((num_envs,), np.int64),
            "deals": ((num_envs,), np.uint64),
        }
        if states:
            self._layout["states"] = ((num_envs, self.encoding.state_size), np.int8)
        self._start()

    def _endings(self) -> dict[str, bool]:
        """Gymnasium's games end in other ways."""
        return {"pause_at_ends": False, "allow_forfeits": False}

    def _start(self) -> None:
        self._games = _native.Games(self.encoding.game, *self._terms)
        # Each comes with the process that it runs in.
        self._sender: tuple[int, ThreadPoolExecutor] | None = None
        self._sent: tuple[int, Future[Step]] | None = None
        self.opponent = self._opponent

    @property
    def opponent(self) -> Pool | None:
        """Set it to change the pool. The new one takes over at once, and its files are read then."""
        return self._opponent

    @opponent.setter
    def opponent(self, pool: Pool | None) -> None:
        self._check_idle()
        lineup = Lineup()

        def name(agent: object, role: str) -> str:
            source = agent.source if isinstance(agent, Agent) else agent
            if isinstance(source, str | Policy):
                return lineup.add(source)
            raise TypeError(
                f"`{role}` takes a name or a cardlab.Policy, not {source!r:.80}. "
                "To play a seat in another way, leave it out and use step.seats"
            )

        members: Sequence[object] = [] if pool is None else [pool]
        if isinstance(pool, Sequence) and not isinstance(pool, str):
            # A list that was changed in place would look as if the pool had been.
            members = pool = tuple(pool)
            if not pool:
                raise ValueError("a pool needs an agent: give None to play every seat yourself")
        opponents = [name(agent, "opponent") for agent in members]
        partner = None if self._partner is None else name(self._partner, "partner")
        teacher = None if self._teacher is None else name(self._teacher, "teacher")
        self._games.seat(opponents, partner, teacher, [(name, Guest(agent)) for name, agent in lineup.guests])
        self._opponent = pool

    def reset(self, seed: int | Sequence[int | None] | None = None, *, out: Out | None = None) -> Step:
        """Starts every game on its next deal or, with a `seed`, on that seed's first.

        With a list of seeds, each game plays the deals 0, 1, 2 and so on of its own. A step that was sent is dropped.
        """
        arrays, games = self._arrays(out), self.num_envs
        if self._sent is not None and self._sent[0] == os.getpid():
            self._sent[1].exception()
            self._sent = None
        self._check_idle()
        if isinstance(seed, Sequence | np.ndarray):
            self._own_seeds(seed)
        elif seed is not None:
            self._games.plan("seed", [seed] * games)
            self._games.plan("deal", range(games))
            self._games.plan("stride", [games] * games)
        return self._run(None, arrays)

    def _own_seeds(self, given: Sequence[int | None]) -> None:
        seeds = for_each_game("seed", given, self.num_envs)
        self._games.plan("seed", seeds)
        self._games.plan("deal", [None if seed is None else 0 for seed in seeds])
        self._games.plan("stride", [None if seed is None else 1 for seed in seeds])

    def step(self, actions: ArrayLike, *, out: Out | None = None) -> Step:
        """Plays one action in each game. If any is illegal, ValueError names its game and nothing changes.

        `out` is an earlier step to write over, or a dict with your own arrays for some of a step's names.
        """
        self._check_idle()
        return self._run(self._actions(actions), self._arrays(out))

    def send(self, actions: ArrayLike, *, out: Out | None = None) -> None:
        """Begins a step on another thread, and returns at once. Leave `out` alone until `recv`."""
        self._check_idle()
        chosen, arrays, has_begun = self._actions(actions).copy(), self._arrays(out), threading.Event()

        def run() -> Step:
            has_begun.set()
            return self._run(chosen, arrays)

        if self._sender is None or self._sender[0] != os.getpid():
            self._sender = os.getpid(), ThreadPoolExecutor(1, "cardlab step")
        self._sent = os.getpid(), self._sender[1].submit(run)
        # It needs the GIL to begin, and the caller might keep that for milliseconds.
        has_begun.wait()

    def recv(self) -> Step:
        """Waits for the step that `send` began, and returns it or raises its exception."""
        if self._sent is None or self._sent[0] != os.getpid():
            raise RuntimeError("there is no step to receive: call `send` first, in this process")
        sent = self._sent[1]
        sent.exception()
        self._sent = None
        return sent.result()

    def chances(self) -> NDArray[np.float32]:
        """The teacher's probability of each action in each game. A search gives 1 to the action that it picks."""
        self._check_idle()
        return self._games.chances().reshape(self.num_envs, -1)

    def opponents(self) -> NDArray[np.int64]:
        """For each game and seat, the place in the pool of the agent that plays it in this hand, or -1."""
        self._check_idle()
        return self._games.opponents().reshape(self.num_envs, -1)

    def position(self, game: int) -> _native.Position:
        """The position behind one row of the latest step."""
        self._check_idle()
        return self._games.position(game)

    def _check_idle(self) -> None:
        if self._sent is not None:
            raise RuntimeError("a step is under way: call `recv` first")

    def _actions(self, actions: ArrayLike) -> NDArray[np.int64]:
        # A tensor of PyTorch may live on another device.
        chosen = np.asarray(actions.cpu() if hasattr(actions, "cpu") else actions)
        if chosen.shape != (self.num_envs,):
            raise ValueError(f"the actions must have the shape ({self.num_envs},), one a game, not {chosen.shape}")
        if chosen.dtype.kind not in "iu":
            raise TypeError(f"the actions must be integers, not {chosen.dtype}")
        return chosen if chosen.dtype == np.int64 and chosen.flags.carray else chosen.astype(np.int64)

    def _arrays(self, out: Out | None) -> Arrays:
        """Those of `out`, checked, and new ones for the rest."""
        if isinstance(out, Step):
            out = out._asdict() | ({} if out.states is None else {"states": out.states})
        elif out is not None and not isinstance(out, Mapping):
            raise TypeError(f"`out` must be a Step or a dict of arrays, not {type(out).__name__}")
        arrays: Arrays = {}
        for name, given in (out or {}).items():
            if name not in self._layout:
                raise ValueError(f"`out` has {name!r}, and a step has only {', '.join(self._layout)}")
            # A tensor of PyTorch on the CPU shares its memory with this array.
            arrays[name] = array = given.numpy() if hasattr(given, "data_ptr") else given
            shape, kind = self._layout[name]
            if not (isinstance(array, np.ndarray) and array.shape == shape and array.dtype == kind):
                raise ValueError(f"`{name}` of `out` must be an array of {np.dtype(kind)} with the shape {shape}")
            if not array.flags.carray:
                raise ValueError(f"`{name}` of `out` must be writable, aligned and contiguous in the order of C")
        for name, layout in self._layout.items():
            if name not in arrays:
                arrays[name] = np.empty(*layout)
        arrays.setdefault("states", None)
        return arrays

    def _run(self, actions: NDArray[np.int64] | None, arrays: Arrays) -> Step:
        self._forfeited = self._games.run(actions, arrays)
        return _step(arrays)

    def __getstate__(self) -> dict[str, Any]:
        self._check_idle()
        return vars(self) | {"_games": self._games.snapshot(), "_sender": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start()
        self._games.restore(state["_games"])

    def __repr__(self) -> str:
        return f"<cardlab.VectorEnv of {self.num_envs} games of {self.encoding.game}>"
