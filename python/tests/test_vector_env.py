"""VectorEnv."""

import copy
import os
import pickle
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import cardlab

every_game = pytest.mark.parametrize("game", cardlab.GAMES)


def any_actions(step: cardlab.Step, rng: np.random.Generator) -> NDArray[np.intp]:
    return np.argmax(step.masks * (1 + rng.random(step.masks.shape)), axis=1)


def play(env: cardlab.VectorEnv, steps: int) -> list[cardlab.Step]:
    history, rng = [env.reset()], np.random.default_rng(1)
    for _ in range(steps):
        history.append(env.step(any_actions(history[-1], rng)))
    return history


def as_bytes(steps: list[cardlab.Step]) -> list[bytes]:
    return [array.tobytes() for step in steps for array in step]


@every_game
def test_each_row_is_a_match(game: str) -> None:
    env, rng = cardlab.VectorEnv(game, 3, seed=4), np.random.default_rng(1)
    step, matches = env.reset(), [cardlab.Match(game, seed=4, deal=deal, training=True) for deal in range(3)]
    while step.deals.min() < 6:
        actions = any_actions(step, rng)
        step = env.step(actions)
        for row, match in enumerate(matches):
            match.play(match.position().move_of(actions[row]))
            assert (step.rewards[row].tolist(), step.done[row]) == (match.margins, match.is_over)
            assert step.winners[row] == (-1 if match.winner is None else match.winner)
            if match.is_over:
                matches[row] = cardlab.Match(game, seed=4, deal=step.deals[row], training=True)
            position = matches[row].position()
            assert (env.position(row), step.seats[row]) == (position, position.seat)
            assert np.array_equal(step.observations[row], position.observation())
            assert np.array_equal(step.masks[row], position.mask())


@every_game
@pytest.mark.parametrize("opponent", [None, "random"])
def test_a_seed_gives_the_same_arrays_on_any_number_of_threads(game: str, opponent: str | None) -> None:
    runs = [play(cardlab.VectorEnv(game, 11, opponent=opponent, threads=threads), 130) for threads in (1, 3, 16)]
    assert as_bytes(runs[0]) == as_bytes(runs[1]) == as_bytes(runs[2])
    assert any(step.done.any() for step in runs[0])
    assert as_bytes(runs[0]) != as_bytes(play(cardlab.VectorEnv(game, 11, opponent=opponent, seed=2), 130))


def test_arrays_are_the_users_own() -> None:
    env, rng = cardlab.VectorEnv("pishti", 5), np.random.default_rng(1)
    step = env.reset()
    kept, seen = [step], as_bytes([step])
    for _ in range(60):
        kept.append(step := env.step(any_actions(step, rng)))
        seen += as_bytes([step])
    assert as_bytes(kept) == seen

    illegal = np.argmin(step.masks, axis=1)
    step.masks[:] = True
    with pytest.raises(ValueError, match="illegal"):
        env.step(illegal)


def test_bad_actions_name_their_game_and_change_nothing() -> None:
    env, twin = cardlab.VectorEnv("pits", 4), cardlab.VectorEnv("pits", 4)
    with pytest.raises(ValueError, match="reset"):
        env.step([0] * 4)
    good = np.argmax(env.reset().masks, axis=1)
    for action, why in [(0, r"the action 0 \(pass\) is illegal"), (-1, "there is no"), (521, "there is no")]:
        with pytest.raises(ValueError, match=f"game 2: {why}"):
            env.step(np.where(np.arange(4) == 2, action, good))
    with pytest.raises(ValueError, match="shape"):
        env.step(good[:, None])
    with pytest.raises(TypeError, match="integers"):
        env.step(good.astype(float))
    twin.reset()
    assert as_bytes([env.step(good.astype(np.uint16).repeat(2)[::2])]) == as_bytes([twin.step(good)])


def test_who_plays_which_seat() -> None:
    def seats(partner: str | None) -> list[set[int]]:
        steps = play(cardlab.VectorEnv("pishti-teams", 4, opponent="counter", partner=partner), 30)
        return [{int(step.seats[row]) for step in steps} for row in range(4)]

    assert seats(None) == [{0, 2}, {1, 3}, {0, 2}, {1, 3}]
    assert seats("greedy") == [{0}, {1}, {2}, {3}]
    with pytest.raises(ValueError, match="no partners"):
        cardlab.VectorEnv("pits", 1, partner="greedy")


def test_random_play_loses_to_counter() -> None:
    steps = play(cardlab.VectorEnv("pishti", 200, opponent="counter"), 24)
    assert steps[-1].done.all()
    assert steps[-1].rewards[np.arange(200), steps[-1].seats].mean() < -5


@pytest.mark.parametrize("games", [0, -1, 10**9])
def test_the_number_of_games_has_limits(games: int) -> None:
    with pytest.raises(ValueError, match=str(games)):
        cardlab.VectorEnv("pits", games)


def highest(observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    assert masks.sum(axis=1).min() > 1
    best: NDArray[np.bool_] = masks & (masks.cumsum(axis=1) == masks.sum(axis=1, keepdims=True))
    return best


@every_game
def test_a_state_is_the_observation_and_every_hand(game: str) -> None:
    env, rng = cardlab.VectorEnv(game, 1, states=True), np.random.default_rng(1)
    step, match, fields = env.reset(), cardlab.Match(game, training=True), env.encoding.state_fields
    for _ in range(20):
        actions = any_actions(step, rng)
        match.play(match.position().move_of(actions[0]))
        step = env.step(actions)
        assert step.states is not None
        assert np.array_equal(step.states[0], match.state())
        assert np.array_equal(step.states[:, : env.encoding.size], step.observations)
        hands = match.hands[step.seats[0] :] + match.hands[: step.seats[0]]
        ranks = [sum(card[0] == rank for card in hand) for hand in hands for rank in "3456789TJQKA2X"]
        assert step.states[0, fields["hands"]].tolist() == ranks
        assert step.states[0, fields["hands_cards"]].reshape(-1, 54).sum(axis=1).tolist() == list(map(len, hands))
    assert cardlab.VectorEnv(game, 1).reset().states is None


@every_game
def test_an_actions_features_say_what_its_name_does(game: str) -> None:
    layout, letters = cardlab.encoding(game), "3456789TJQKA2X"
    features = layout.action_features
    for action, name in enumerate(layout.actions):
        cards = [letters.index(letter) for letter in name if letter in letters]
        assert np.repeat(range(features["ranks"].shape[1]), features["ranks"][action]).tolist() == cards
        assert features["top"][action] == max(cards, default=0)
        if game == "pits":
            assert (features["length"][action] * features["width"][action]) == len(cards)
            assert all(features[word][action] == (word in name) for word in ["suited", "wild", "pass", "give", "take"])
        else:
            assert features["points"][action] == {"J": 1, "A": 1, "2c": 2, "Td": 3}.get(name, 0)


def test_a_pool_is_drawn_for_each_seat_and_hand() -> None:
    sizes = []

    def counted(observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
        sizes.append(len(masks))
        return highest(observations, masks)

    def start(threads: int) -> cardlab.VectorEnv:
        return cardlab.VectorEnv("pits", 60, opponent=["random", cardlab.Policy(counted)], threads=threads)

    alone, alone_sizes = play(start(1), 30), sizes.copy()
    sizes.clear()
    assert as_bytes(alone) == as_bytes(play(start(4), 30))
    assert sizes == alone_sizes

    env = cardlab.VectorEnv("pits", 200, opponent=["random", "greedy"], unit="game", end_early=True)
    step, rng = env.reset(), np.random.default_rng(1)
    first = env.opponents()
    assert np.array_equal(np.argwhere(first == -1)[:, 1], step.seats)
    assert 350 < (first == 1).sum() < 450
    assert len(np.unique(first, axis=0)) > 60
    points, second = np.full(first.shape, np.nan), first.copy()
    while np.isnan(points).any():
        step = env.step(any_actions(step, rng))
        ended = step.rewards.any(axis=1) & np.isnan(points[:, 0])
        points[ended], second[ended] = step.rewards[ended], env.opponents()[ended]
    assert points[first == 1].mean() > points[first == 0].mean() + 0.3
    assert 350 < (first != second).sum() < 450


def test_the_pool_can_change_and_a_failure_is_the_policys_own() -> None:
    env, twin = cardlab.VectorEnv("pishti", 5, opponent="random"), cardlab.VectorEnv("pishti", 5, opponent="random")
    env.opponent = twin.opponent = [cardlab.Policy(highest)]
    actions, _ = env.reset().masks.argmax(axis=1), twin.reset()
    with pytest.raises(ValueError, match="nobody"):
        env.opponent = ["greedy", "nobody"]
    step = env.step(actions)
    assert as_bytes([step]) == as_bytes([twin.step(actions)])
    env.opponent = cardlab.Policy(lambda _, masks: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        env.step(step.masks.argmax(axis=1))
    with pytest.raises(ValueError, match="reset"):
        env.step(step.masks.argmax(axis=1))
    bad: Any
    for bad, kind in [([], ValueError), (print, TypeError), ({"random"}, TypeError)]:
        with pytest.raises(kind):
            env.opponent = bad


@pytest.mark.parametrize("teacher", ["random", "greedy", "mc:rollouts=3"])
def test_a_teacher_gives_its_probabilities_and_changes_nothing(teacher: str) -> None:
    env, rng = cardlab.VectorEnv("pits", 5, teacher=teacher, threads=2), np.random.default_rng(1)
    steps = [env.reset()]
    for _ in range(10):
        chances, position = env.chances(), env.position(3)
        assert np.allclose((chances * steps[-1].masks).sum(axis=1), 1)
        expected = np.zeros(521)
        for move, chance in (cardlab.agent(teacher).chances(position) or {}).items():
            expected[position.action_of(move)] += chance
        assert np.allclose(chances[3], expected) if expected.any() else chances[3].max() == 1
        steps.append(env.step(any_actions(steps[-1], rng)))
    assert as_bytes(steps) == as_bytes(play(cardlab.VectorEnv("pits", 5), 10))


def test_a_step_can_be_sent_and_written_into_the_users_arrays() -> None:
    expected = play(cardlab.VectorEnv("pits", 5, opponent="greedy"), 40)
    env, rng = cardlab.VectorEnv("pits", 5, opponent="greedy", threads=2), np.random.default_rng(1)
    step, record = env.reset(), np.full((41, 5, 536), 9, np.int8)
    for turn in range(1, 41):
        earlier = step
        if turn % 2:
            step = env.step(any_actions(step, rng), out=step)
            assert step.masks is earlier.masks
        else:
            env.send(any_actions(step, rng), out={"observations": record[turn]})
            with pytest.raises(RuntimeError, match="recv"):
                env.step([0] * 5)
            step = env.recv()
            assert np.array_equal(record[turn], expected[turn].observations)
        assert as_bytes([step]) == as_bytes([expected[turn]])

    env.send([520] * 5)
    with pytest.raises(ValueError, match="illegal"):
        env.recv()
    with pytest.raises(RuntimeError, match="send"):
        env.recv()
    position, frozen = env.position(0), np.broadcast_to(step.done, 5)
    for out in [
        {"states": record[0]},
        {"masks": record[0]},
        {"observations": np.asfortranarray(record[0])},
        {"done": frozen},
        {"done": [False] * 5},
        {"seats": step.seats, "winners": step.seats},
    ]:
        with pytest.raises(ValueError, match="`out`"):
            env.step(any_actions(step, rng), out=out)
    assert env.position(0) == position


def test_a_hand_that_ends_early_pays_the_same_sooner() -> None:
    def first_hands(**options: Any) -> tuple[NDArray[np.float64], int]:  # noqa: ANN401
        env = cardlab.VectorEnv("pits", 20, **options)
        step, totals, steps = env.reset(), np.zeros((20, 5)), 0
        while (is_first := step.deals < 20).any():
            step = env.step(step.masks.cumsum(axis=1).argmax(axis=1))
            totals[is_first] += step.rewards[is_first]
            steps += is_first.sum()
        return totals, steps

    (margins, whole), (points, early) = first_hands(), first_hands(end_early=True, reward="points")
    assert (np.sort(points) == [0, 0, 0, 1, 2]).all()
    assert np.array_equal(margins, points - (3 - points) / 4)
    assert np.array_equal(first_hands(end_early=True, reward="win")[0], np.where(points == 2, 1, -0.25))
    assert early < 0.9 * whole


@every_game
def test_a_copy_goes_on_as_the_original_does(game: str) -> None:
    pool: list[str | cardlab.Policy] = ["random", cardlab.Policy(highest)]
    env = cardlab.VectorEnv(game, 3, opponent=pool, unit="game", rules={"target": 4 if game == "pits" else 20})
    unbegun, step = copy.deepcopy(env), env.reset()
    assert as_bytes([unbegun.reset()]) == as_bytes([step])
    twins, rng = [], np.random.default_rng(1)
    for turn in range(130):
        if turn % 30 == 7:
            twins.append(pickle.loads(pickle.dumps(env)))
        actions = any_actions(step, rng)
        step = env.step(actions)
        assert all(as_bytes([twin.step(actions)]) == as_bytes([step]) for twin in twins)
    assert step.deals.max() >= 3


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_starts_threads_of_its_own() -> None:
    env = cardlab.VectorEnv("pishti", 16, threads=3)
    env.send(env.reset().masks.argmax(axis=1))
    actions = env.recv().masks.argmax(axis=1)
    expected = as_bytes([copy.deepcopy(env).step(actions)])
    if (child := os.fork()) == 0:
        try:
            env.send(actions)
            os._exit(0 if as_bytes([env.recv()]) == expected else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
