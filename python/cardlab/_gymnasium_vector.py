"""Gymnasium's vector API on one `cardlab.VectorEnv`."""

import inspect
import re
import secrets
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _vector
from ._agents import Agent
from ._bridge import Policy
from ._episodes import Episodes, known_options
from ._vector import Player, Pool, Reward, Step, Unit, for_each_game

Forfeit: TypeAlias = float | Literal["worst"] | None
FORFEITED = "an illegal action forfeited the episode; action_masks() gives the legal ones"


def check_forfeit(forfeit: Forfeit) -> None:
    if isinstance(forfeit, str) and forfeit != "worst":
        raise ValueError(f'`forfeit` must be "worst", a number or None, not {forfeit!r}')


def is_steppable(options: Mapping[str, object]) -> bool:
    """Whether `VectorEnv` takes these options. An agent that may remember needs an environment for each game."""
    for agent in [options.get("opponent"), options.get("partner")]:
        source = agent.source if isinstance(agent, Agent) else agent
        is_program = isinstance(source, str) and re.search(r"(?i)\b(exec|py)\s*:", source)
        if is_program or not isinstance(source, str | Policy | list | tuple | None):
            return False
    return options.get("render_mode") is None and options.keys() <= inspect.signature(VectorEnv).parameters.keys()


class _Games(_vector.VectorEnv):
    allows_forfeits = True

    def _endings(self) -> dict[str, bool]:
        return {"pause_at_ends": True, "allow_forfeits": self.allows_forfeits}


class _StrictGames(_Games):
    allows_forfeits = False


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """What `gymnasium.make_vec` gives. It has the options of `Env`, and some of `cardlab.VectorEnv`.

    `reset(seed=s)` gives game `i` the decks that an `Env` has with the seed `s + i`, and a list gives each game its
    seed. So may the options `seat` and `deal` be lists. The step after an episode's last starts the next.
    """

    def __init__(
        self,
        game: str,
        num_envs: int,
        *,
        opponent: Pool = "greedy",
        partner: Player | None = None,
        seat: int | None = None,
        rules: Mapping[str, object] | None = None,
        unit: Unit = "hand",
        reward: Reward = "margin",
        forfeit: Forfeit = "worst",
        render_mode: None = None,
        threads: int = 1,
        skip_forced: bool = False,
        end_early: bool = False,
    ) -> None:
        check_forfeit(forfeit)
        if opponent is None:
            raise TypeError("`opponent` must be an agent. To play every seat, use cardlab.VectorEnv")
        single = Episodes(game, unit, rules, reward, render_mode)
        self.encoding = single.encoding
        self.num_envs = num_envs
        self.games = (_StrictGames if forfeit is None else _Games)(
            game,
            num_envs,
            opponent=opponent,
            partner=partner,
            threads=threads,
            unit=unit,
            rules=rules,
            reward=reward,
            skip_forced=skip_forced,
            end_early=end_early,
        )
        """The `cardlab.VectorEnv`, whose `opponent` you may set."""
        self._seats = self._each("seat", seat, self.encoding.seats)
        self._forfeit = single.forfeit(0) if forfeit == "worst" else float(forfeit or 0)
        # The worst forfeit takes away what an episode has gained, which only a whole game can have.
        self._gains = np.zeros(num_envs) if forfeit == "worst" and unit == "game" else None
        self._row_starts = np.arange(num_envs) * self.encoding.seats
        self._masks: NDArray[np.bool_] | None = None
        self._is_seeded = False

        # Gymnasium 1.0 has no other mode, and no name for this one.
        modes = getattr(gymnasium.vector, "AutoresetMode", None)
        self.metadata = {"render_modes": [], "autoreset_mode": modes and modes.NEXT_STEP}
        self.single_observation_space = single.observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(len(self.encoding.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def _each(self, name: str, given: Any, bound: int = 2**64) -> list[int | None]:  # noqa: ANN401
        values = given if isinstance(given, Sequence | np.ndarray) else [given] * self.num_envs
        return for_each_game(name, values, self.num_envs, bound)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        given = known_options(options, "seat", "deal")
        seats = self._each("seat", given.get("seat"), self.encoding.seats)
        deals = self._each("deal", given.get("deal"))
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        seeds = self._each("seed", seed)
        if not self._is_seeded:
            seeds = [secrets.randbits(63) if own is None else own for own in seeds]
        self.games._own_seeds(seeds)
        self._is_seeded = True
        plan = self.games._games.plan
        plan("deal", deals)
        plan("seat", [usual if own is None else own for own, usual in zip(seats, self._seats, strict=True)])
        step = self.games.reset()
        plan("seat", self._seats)
        if self._gains is not None:
            self._gains[:] = 0
        return step.observations, self._info(step)

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.int8], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("the episodes have not begun: call reset()")
        step = self.games.step(actions)
        rewards = step.rewards.take(self._row_starts + step.seats).astype(np.float64)
        if forfeited := self.games._forfeited:
            warnings.warn(FORFEITED, stacklevel=2)
            rewards[forfeited] = self._forfeit - (0 if self._gains is None else self._gains[forfeited].clip(0))
        if self._gains is not None:
            self._gains = np.where(step.done, 0, self._gains + rewards)
        return step.observations, rewards, step.done, np.zeros(self.num_envs, np.bool_), self._info(step)

    def _info(self, step: Step) -> dict[str, Any]:
        self._masks, every = step.masks, np.ones(self.num_envs, np.bool_)
        return {"action_mask": step.masks.view(np.int8), "_action_mask": every, "seat": step.seats, "_seat": every}

    def action_masks(self) -> NDArray[np.bool_]:
        """For each game and action, whether it is legal."""
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("the episodes have not begun: call reset()")
        return self._masks.copy()

    def call(self, name: str) -> tuple[NDArray[np.bool_], ...]:
        """`call("action_masks")`, as Gymnasium's own vector environments offer it."""
        if name != "action_masks":
            raise AttributeError(f'only "action_masks" can be called: {name!r} needs vectorization_mode="sync"')
        return tuple(self.action_masks())
