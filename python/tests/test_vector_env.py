"""VectorEnv."""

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
