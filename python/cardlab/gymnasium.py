"""One side of a game in Gymnasium's API, as `cardlab/Pishti-v0`, `cardlab/PishtiTeams-v0` and `cardlab/Pits-v0`."""

import operator
import warnings
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._agents import Agent, AgentLike
from ._encoding import GAMES, encoding
from ._episodes import RENDER_MODES, Episodes, known_options
from ._gymnasium_vector import FORFEITED, Forfeit, VectorEnv, check_forfeit, is_steppable
from ._native import Match, Position
from ._vector import Reward, Unit

__all__ = ["Env", "VectorEnv"]


class Env(gymnasium.Env[NDArray[np.int8], np.int64]):
    """You play one side against `opponent`, which is any agent. `action_masks()` says which actions are legal.

    Your seat is drawn for each episode, unless `seat` is given. In a game of partnerships you play both seats of
    your side, each seeing its own cards, unless a `partner` takes one. `unit` and `reward` are as in PettingZoo.
    `reset` takes the options `seat` and `deal`, for one episode.

    Gymnasium's tools send any action of the space, so an illegal one ends the episode with a
    warning, and a total below that of any legal play. `forfeit` may give that reward as a number.
    With `forfeit=None` an illegal action raises ValueError, and changes nothing.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012, as the base class declares it

    def __init__(
        self,
        game: str,
        *,
        opponent: AgentLike = "greedy",
        partner: AgentLike | None = None,
        seat: int | None = None,
        rules: Mapping[str, object] | None = None,
        unit: Unit = "hand",
        reward: Reward = "margin",
        forfeit: Forfeit = "worst",
        render_mode: str | None = None,
    ) -> None:
        check_forfeit(forfeit)
        self._episodes = Episodes(game, unit, rules, reward, render_mode)
        self.encoding = self._episodes.encoding
        if partner is not None and self.encoding.sides == self.encoding.seats:
            raise ValueError(f"{self.encoding.game} has no partners")
        self._opponent, self._partner = Agent(opponent), None if partner is None else Agent(partner)
        self._fixed_seat = None if seat is None else self._episodes.match.position(seat).seat
        self._seat, self._forfeit, self._is_running = 0, forfeit, False
        self.render_mode = render_mode
        self.observation_space = self._episodes.observation_space()
        self.action_space = gymnasium.spaces.Discrete(len(self.encoding.actions))

    @property
    def match(self) -> Match:
        """A copy of the episode's match, with every card."""
        return self._episodes.match.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.int8], dict[str, Any]]:
        given = known_options(options, "seat", "deal")
        seat = self._fixed_seat if given.get("seat") is None else self._episodes.match.position(given["seat"]).seat
        super().reset(seed=seed)
        self._episodes.begin(seed, given.get("deal"))
        for player in filter(None, [self._opponent, self._partner]):
            player._native.begin_game()
        drawn = int(self.np_random.integers(self.encoding.seats))
        self._seat = drawn if seat is None else seat
        self._play_others()
        return self._observe()

    def step(self, action: np.int64 | int) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        if not self._is_running:
            raise gymnasium.error.ResetNeeded("the episode is over, or has not begun: call reset()")
        try:
            self._episodes.play(action)
        except ValueError:
            if self._forfeit is None or not 0 <= operator.index(action) < len(self.encoding.actions):
                raise
            warnings.warn(FORFEITED, stacklevel=2)
            self._is_running = False
            reward = self._episodes.forfeit(self._seat) if self._forfeit == "worst" else float(self._forfeit)
        else:
            self._play_others()
            reward = self._episodes.pay()[self._seat]
        observation, info = self._observe()
        return observation, reward, not self._is_running, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return self._episodes.mask(self._position())

    def render(self) -> Any:  # noqa: ANN401, since Gymnasium leaves the type of a frame open
        return self._episodes.render(self._position().seat)

    def _position(self) -> Position:
        match = self._episodes.match
        return match.position(self._seat if match.is_over else None)

    def _observe(self) -> tuple[NDArray[np.int8], dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        position = self._position()
        return position.observation(), {
            "action_mask": self._episodes.mask(position).view(np.int8),
            "seat": position.seat,
        }

    def _play_others(self) -> None:
        match, sides = self._episodes.match, self.encoding.sides
        # If an agent fails, the episode cannot go on.
        self._is_running = False
        while (seat := match.to_move) not in (None, self._seat):
            player = self._partner if seat is not None and seat % sides == self._seat % sides else self._opponent
            if player is None:
                break
            player.play(match, seed=int(self.np_random.integers(1 << 63)))
        self._is_running = not match.is_over


def _id(game: str) -> str:
    return f"cardlab/{game.title().replace('-', '')}-v{encoding(game).version - 1}"


def _make_vec(num_envs: int, game: str, **options: Any) -> Any:  # noqa: ANN401
    """What `gymnasium.make_vec` calls."""
    if is_steppable(options):
        return VectorEnv(game, num_envs, **options)
    return gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make(_id(game), **options)] * num_envs)


for _game in GAMES:
    if (_name := _id(_game)) not in gymnasium.registry:
        gymnasium.register(_name, f"{__name__}:Env", vector_entry_point=f"{__name__}:_make_vec", kwargs={"game": _game})
