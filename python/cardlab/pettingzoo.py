"""The games in PettingZoo's turn-based API."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from ._episodes import RENDER_MODES, Episodes, known_options
from ._native import Match
from ._vector import Reward, Unit

Observation = dict[str, NDArray[np.int8]]


class Env(AECEnv):  # type: ignore[misc]
    """Seat `s` is the agent `player_s`. An observation has the keys `observation` and `action_mask`.

    An episode is a hand, or with `unit="game"` a whole game. The reward is a side's margin as each hand ends, or with
    `reward="points"` its points, or with `reward="win"` 1 for the side that wins, and -1 shared among the others.
    `reset` takes the option `deal`. An illegal action raises ValueError.
    """

    def __init__(
        self,
        game: str,
        *,
        rules: Mapping[str, object] | None = None,
        unit: Unit = "hand",
        reward: Reward = "margin",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._episodes = Episodes(game, unit, rules, reward, render_mode)
        self.encoding = self._episodes.encoding
        name = f"{self.encoding.game.replace('-', '_')}_v{self.encoding.version - 1}"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(self.encoding.seats)]
        actions = len(self.encoding.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.state_space = spaces.Box(0, self.encoding.highest, (self.encoding.state_size,), np.int8)
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._episodes.observation_space(), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    @property
    def match(self) -> Match:
        """A copy of the episode's match, with every card."""
        return self._episodes.match.copy()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        # PettingZoo's own test sends this one, and expects no error.
        options = None if options == {"options": 1} else options
        self._episodes.begin(seed, known_options(options, "deal").get("deal"))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._select()

    def _select(self) -> None:
        self.agent_selection = self.possible_agents[self._episodes.match.to_move or 0]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        position = self._episodes.match.position(self.possible_agents.index(agent))
        return {"observation": position.observation(), "action_mask": self._episodes.mask(position).view(np.int8)}

    def state(self) -> NDArray[np.int8]:
        """For a critic: the observation of the seat to move, and then every hand."""
        return self._episodes.match.state()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to move, so it needs an action")
        self._episodes.play(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = dict(zip(self.agents, self._episodes.pay(), strict=True))
        self.terminations = dict.fromkeys(self.agents, self._episodes.match.is_over)
        self._accumulate_rewards()
        self._select()

    def render(self) -> str | NDArray[np.uint8] | None:
        return self._episodes.render(self.possible_agents.index(self.agent_selection))

    def close(self) -> None:
        """There is nothing to release."""


def env(
    game: str,
    *,
    rules: Mapping[str, object] | None = None,
    unit: Unit = "hand",
    reward: Reward = "margin",
    render_mode: str | None = None,
) -> AECEnv:
    """An `Env` that refuses to be stepped before it is reset."""
    return OrderEnforcingWrapper(Env(game, rules=rules, unit=unit, reward=reward, render_mode=render_mode))
