"""PettingZoo and Gymnasium, by their own tests."""

import copy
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


@pytest.mark.filterwarnings("ignore:an illegal action")
@pytest.mark.parametrize("target", [1, 101, 2000])
def test_a_forfeit_is_worse_than_any_legal_play(target: int) -> None:
    env: Any = gymnasium.make("cardlab/Pishti-v0", opponent="counter", unit="game", rules={"target": target})

    def total(seed: int, forfeits_at: int | None) -> float:
        _, info = env.reset(seed=seed)
        rewards: list[float] = []
        is_over = False
        while not is_over:
            pick = np.argmin if len(rewards) == forfeits_at else np.argmax
            _, reward, is_over, _, info = env.step(pick(info["action_mask"]))
            rewards.append(reward)
        return sum(rewards)

    worst_hand = 16 + 22 * 10 + 2 * 20
    assert max(total(seed, step) for seed in range(5) for step in [0, 23]) < -(target - 1 + worst_hand)
    assert min(total(seed, None) for seed in range(5)) > total(0, 0)


@every_game
def test_no_environment_deals_a_tournaments_decks(game: str) -> None:
    played = [cardlab.Match(game, seed=seed, deal=deal) for seed in range(3) for deal in range(20)]
    positions = {match.position() for match in played}
    for seed in range(3):
        vector = cardlab.VectorEnv(game, 5, seed=seed)
        vector.reset()
        assert not positions & {vector.position(row) for row in range(5)}
        for env in [cardlab.gymnasium.Env(game), cardlab.pettingzoo.Env(game)]:
            env.reset(seed=seed)
            assert env.match.decks == cardlab.Match(game, seed=seed, training=True).decks
            assert env.match.decks not in [match.decks for match in played]


def test_copies_of_an_environment_with_no_seed_deal_their_own_decks() -> None:
    env = cardlab.gymnasium.Env("pishti")
    twin = copy.deepcopy(env)
    env.reset()
    twin.reset()
    assert env.match.decks != twin.match.decks
