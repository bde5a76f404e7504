"""PettingZoo and Gymnasium, by their own tests."""

from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import cardlab

every_game = pytest.mark.parametrize("game", cardlab.GAMES)
every_id = pytest.mark.parametrize("name", ["cardlab/Pishti-v0", "cardlab/PishtiTeams-v0", "cardlab/Pits-v0"])


@every_game
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_passes_its_tests(game: str) -> None:
    api_test(cardlab.pettingzoo.env(game), num_cycles=200)
    api_test(cardlab.pettingzoo.env(game, unit="game", rules={"target": 4}, reward="win"), num_cycles=200)
    seed_test(lambda: cardlab.pettingzoo.env(game))


@every_game
def test_pettingzoo_pays_each_seat_its_margin(game: str) -> None:
    env = cardlab.pettingzoo.env(game, unit="game", rules={"target": 4 if game == "pits" else 70})
    env.reset(seed=3)
    totals = dict.fromkeys(env.possible_agents, 0.0)
    for agent in env.agent_iter():
        observation, reward, is_over, _, _ = env.last()
        totals[agent] += reward
        env.step(None if is_over else int(np.flatnonzero(observation["action_mask"])[-1]))
    assert env.unwrapped.match.hand_number > 0
    assert list(totals.values()) == env.unwrapped.match.margins


@every_id
@pytest.mark.filterwarnings("ignore:an illegal action")
def test_gymnasium_passes_its_tests(name: str) -> None:
    check_env(gymnasium.make(name, opponent="counter").unwrapped)


@every_id
def test_gymnasium_pays_the_margin_of_the_users_side(name: str) -> None:
    env: Any = gymnasium.make(name, opponent=lambda position: position.legal_moves()[0])
    seats = set()
    for seed in range(25):
        _, info = env.reset(seed=seed)
        total, is_over = 0.0, False
        while not is_over:
            _, reward, is_over, _, info = env.step(np.flatnonzero(env.unwrapped.action_masks())[-1])
            total += reward
        assert total == env.unwrapped.match.margins[info["seat"]]
        seats.add(info["seat"])
    assert len(seats) == env.unwrapped.match.seats


def test_an_illegal_action_forfeits_or_raises() -> None:
    lenient, strict = gymnasium.make("cardlab/Pits-v0"), gymnasium.make("cardlab/Pits-v0", forfeit=None)
    lenient.reset(seed=1)
    with pytest.warns(UserWarning, match="illegal action"):
        assert lenient.step(1)[1:3] == (-100, True)
    _, info = strict.reset(seed=1)
    with pytest.raises(ValueError, match="illegal"):
        strict.step(1)
    assert not strict.step(np.argmax(info["action_mask"]))[2]
