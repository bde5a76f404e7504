"""cardlab's games under OpenSpiel's tests and algorithms."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import expected_game_score, exploitability, ismcts, mcts

import cardlab
import cardlab.openspiel


@pytest.mark.parametrize(
    "name",
    [
        "cardlab_pishti",
        "cardlab_pishti(face_down=taker,opening_jack=redeal)",
        "cardlab_pishti_teams",
        "cardlab_pits",
        "cardlab_pits(wilds=any,pass_locks=true)",
    ],
)
def test_random_simulations(name: str) -> None:
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=2, serialize=True, verbose=False)


def last_round() -> pyspiel.Game:
    """The unseen cards are the sevens, the kings and three jacks, and three of them lie face down."""
    unseen = [rank + suit for rank in "7KJ" for suit in "cdhs"][:11]
    seen = [card for card in cardlab.Match("pishti", seed=4).decks[0] if card not in unseen]
    match = cardlab.Match("pishti", decks=[unseen[:3] + seen + unseen[3:]])
    while len(match.moves) < 40:
        cardlab.agent("greedy", seed=1).play(match)
    return pyspiel.load_game("cardlab_pishti", {"deck": " ".join(["?"] * 3 + seen), "moves": "/".join(match.moves)})


def deals(state: pyspiel.State, chance: float = 1.0) -> list[tuple[pyspiel.State, float]]:
    if not state.is_chance_node():
        return [(state, chance)]
    return [deal for action, share in state.chance_outcomes() for deal in deals(state.child(action), chance * share)]


def test_chance_deals_every_hand_as_often_as_a_shuffle() -> None:
    chances: Counter[str] = Counter()
    for state, chance in deals(last_round().new_initial_state()):
        chances["".join(sorted(card[0] for card in state.position().hand))] += chance
    for hand, chance in chances.items():
        ways = math.prod(math.comb(count, hand.count(rank)) for rank, count in zip("7KJ", (4, 4, 3), strict=True))
        assert chance == pytest.approx(ways / math.comb(11, 4))


def test_its_exploitability_agrees_with_solve() -> None:
    game = last_round()
    position = deals(game.new_initial_state())[0][0].position()
    solved = cardlab.solve(position, iterations=1).iloc[0]
    solver = cardlab.openspiel.policy(game, "solver:iterations=1").to_tabular()
    assert solved.exploitability > 0.01
    assert exploitability.exploitability(game, solver) == pytest.approx(solved.exploitability, abs=1e-4)
    value = expected_game_score.policy_value(game.new_initial_state(), [solver] * 2)[0]
    assert value == pytest.approx(solved.round_value, abs=2 * solved.exploitability)


def search(state: pyspiel.State, seed: int) -> pyspiel.Bot:
    rng = np.random.RandomState(seed)
    return ismcts.ISMCTSBot(state.get_game(), mcts.RandomRolloutEvaluator(1, rng), 10, 8, random_state=rng)


@pytest.mark.parametrize("game", ["pishti", "pits"])
def test_its_ismcts_plays_a_tournament_that_repeats(game: str) -> None:
    agent = {"ismcts": cardlab.openspiel.agent(search)}
    size = {"games": 2, "rules": {"target": 20}} if game == "pishti" else {"hands": 5}
    first, second = (cardlab.tournament(game, agent, against="random", threads=it, **size) for it in (1, 2))
    assert first.summary.equals(second.summary) and first.summary.played[0] > 0


def test_its_policies_and_bots_are_agents() -> None:
    game = pyspiel.load_game("cardlab_pishti")
    uniform = cardlab.openspiel.agent(policy.UniformRandomPolicy(game))
    position = cardlab.Match("pishti").position()
    assert cardlab.agent(uniform).chances(position) == dict.fromkeys(position.legal_moves(), 0.25)
    bot = cardlab.openspiel.agent(search(game.new_initial_state(), 1))
    assert list(cardlab.tournament("pishti", {"a": uniform, "b": bot}, hands=2).summary.played) == [2, 2]


def test_the_manual_runs(capsys: pytest.CaptureFixture[str]) -> None:
    page = (Path(__file__).resolve().parents[2] / "docs" / "openspiel.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})  # noqa: S102
    assert "ismcts" in capsys.readouterr().out
