"""PettingZoo and Gymnasium, by their own tests."""

import copy
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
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


@every_id
@pytest.mark.filterwarnings("ignore:an illegal action")
@pytest.mark.parametrize("options", [{}, {"unit": "game", "rules": {"target": 3}, "reward": "points"}])
def test_make_vec_plays_as_separate_environments_do(name: str, options: dict[str, Any]) -> None:
    opponent = cardlab.Policy(lambda _, masks: masks & (masks.cumsum(axis=1) == masks.sum(axis=1, keepdims=True)))
    ours, theirs = (gymnasium.make_vec(name, 3, mode, opponent=opponent, seat=1, **options) for mode in [None, "sync"])
    assert isinstance(ours, cardlab.gymnasium.VectorEnv)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    rng, ends = np.random.default_rng(1), 0
    seed: Any
    for seed, given in [(5, None), ([9, None, 2], {"seat": 0, "deal": 4})]:
        results: list[Any] = [envs.reset(seed=seed, options=given) for envs in (ours, theirs)]
        for turn in range(70):
            assert data_equivalence(*results, exact=True)
            masks = results[0][-1]["action_mask"]
            assert masks.any(axis=1).all()
            actions = np.argmax(masks * (1 + rng.random(masks.shape)), axis=1)
            actions[0] = masks[0].argmin() if turn == 50 else actions[0]
            results = [envs.step(actions) for envs in (ours, theirs)]
            ends += results[0][2].sum()
    assert ends > 2


def test_make_vec_draws_seats_and_each_game_follows_its_own_seed() -> None:
    envs: Any = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec("cardlab/Pishti-v0", 40))
    observations, info = envs.reset(seed=list(range(20)) * 2)
    seats = [info["seat"]]
    for _ in range(25):
        assert np.array_equal(observations[:20], observations[20:])
        observations, _, ended, _, info = envs.step(envs.unwrapped.action_masks().argmax(axis=1))
        assert not ended.any() or (info["episode"]["l"] == 24).all()
    assert set(seats[0]) == set(info["seat"] == seats[0]) == {0, 1}
    remembering = gymnasium.make_vec("cardlab/Pits-v0", 2, opponent=lambda position: position.legal_moves()[0])
    assert isinstance(remembering, gymnasium.vector.SyncVectorEnv)


def test_reset_takes_a_seat_and_a_deal_and_nothing_else() -> None:
    single, table = cardlab.gymnasium.Env("pits"), cardlab.pettingzoo.Env("pits")
    assert single.reset(seed=2, options={"seat": 3, "deal": 7})[1]["seat"] == 3
    table.reset(seed=2, options={"deal": 7})
    assert single.match.decks == table.match.decks == cardlab.Match("pits", seed=2, deal=7, training=True).decks
    env: Any
    for env in [single, table, cardlab.gymnasium.VectorEnv("pits", 2)]:
        for options in [{"dael": 1}, {"seat": 5}, {"deal": -1}]:
            with pytest.raises(ValueError, match="dael|seat|-1"):
                env.reset(options=options)


@every_game
def test_pettingzoo_has_a_state_a_picture_and_a_last_action(game: str) -> None:
    env = cardlab.pettingzoo.env(game, render_mode="rgb_array")
    env.reset(seed=1)
    pictures = set()
    for _ in env.agent_iter():
        observation, _, is_over, _, _ = env.last()
        assert env.state_space.contains(env.state())
        assert env.state()[env.unwrapped.encoding.state_fields["hands"]].sum() == sum(
            map(len, env.unwrapped.match.hands)
        )
        assert observation["action_mask"].any()
        pictures.add(env.render().tobytes())
        env.step(None if is_over else int(np.flatnonzero(observation["action_mask"])[-1]))
    assert len(pictures) > 40
