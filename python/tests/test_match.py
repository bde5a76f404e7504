"""Match, Position and the built-in agents."""

import copy
import pickle
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pytest

import cardlab

every_game = pytest.mark.parametrize("game", cardlab.GAMES)


def moments(game: str, seed: int) -> Iterator[cardlab.Match]:
    """A short game of random moves, before each move and at its end."""
    rules = {"target": 3} if game == "pits" else {"target": 25, "face_down": "taker"}
    match, rng = cardlab.Match(game, seed=seed, unit="game", rules=rules), random.Random(seed)
    while not match.is_over:
        yield match
        match.play(rng.choice(match.legal_moves()))
    yield match


@every_game
def test_copies_and_pickles_go_on_as_the_match_does(game: str) -> None:
    greedy = cardlab.agent("greedy")
    for turn, match in enumerate(moments(game, 1)):
        if turn % 7 == 0 or match.is_over:
            before = match.to_log()
            twins = [match.copy(), copy.copy(match), copy.deepcopy(match), pickle.loads(pickle.dumps(match))]
            for twin in twins:
                while not twin.is_over:
                    greedy.finish_hand(twin, seed=1)
            assert len({twin.to_log() for twin in twins}) == 1
            assert match.to_log() == before


@every_game
def test_hidden_cards_change_nothing_in_a_position(game: str) -> None:
    guesses_that_differ = 0
    for turn, match in enumerate(moments(game, 2)):
        for seat in range(match.seats):
            position = match.position(seat)
            twins = [pickle.loads(pickle.dumps(position))]
            if not match.is_over:
                guess = position.sample(turn)
                guesses_that_differ += guess.hands != match.hands
                twins.append(guess.position(seat))
            for twin in twins:
                assert (twin, hash(twin), twin.to_dict()) == (position, hash(position), position.to_dict())
                assert np.array_equal(twin.observation(), position.observation())
                assert np.array_equal(twin.mask(), position.mask())
                assert pickle.dumps(twin) == pickle.dumps(position)
        if not match.is_over:
            assert cardlab.Position.from_dict(match.position().to_dict()) == match.position()
    assert guesses_that_differ > 100


def test_own_decks_are_dealt_in_order() -> None:
    deck = [rank + suit for rank in "3456789TJQKA2" for suit in "cdhs"]
    match = cardlab.Match("pishti", decks=[deck])
    assert match.hands == [["4c", "4d", "4h", "4s"], ["5c", "5d", "5h", "5s"]]
    assert (match.decks, match.position().to_dict()["pile"]) == ([deck], ["3s"])
    fields = cardlab.encoding("pishti").fields
    assert match.position().observation()[fields["hand"]].tolist() == [0, 4] + [0] * 13


def test_an_illegal_move_says_why_and_changes_nothing() -> None:
    match = cardlab.Match("pits")
    before = match.to_log()
    for move, why in [("pass", "lead"), ("3c 9d", "no meld"), ("", "empty"), ("é", "cannot read")]:
        with pytest.raises(ValueError, match=why):
            match.play(move)
    assert match.to_log() == before


@pytest.mark.parametrize(
    ("mistake", "why"),
    [
        (lambda: cardlab.Match("chess"), "chess"),
        (lambda: cardlab.Match("pits", seed=-1), "whole number"),
        (lambda: cardlab.Match("pits", rules={"targt": 5}), "targt"),
        (lambda: cardlab.Match("pishti", decks=[["2d"]]), "52 cards"),
        (lambda: cardlab.Match("pishti").position(2), "seats 0 to 1"),
        (lambda: cardlab.Match("pishti").position().move_of(15), "no action 15"),
        (lambda: cardlab.Match.from_log("[]"), "JSON object"),
        (lambda: cardlab.Position.from_dict({"game": "pits"}), "missing field"),
        (lambda: cardlab.agent("countr"), "counter"),
        (lambda: cardlab.agent("safest").choose(cardlab.Match("pits").position()), "safest"),
        (lambda: cardlab.agent("random").choose(cardlab.Match("pits").position(3)), "seat 0 is to move"),
    ],
)
def test_a_mistake_is_a_value_error_that_names_it(mistake: Callable[[], Any], why: str) -> None:
    with pytest.raises(ValueError, match=why):
        mistake()


def test_an_agent_rates_knows_its_chances_and_survives_a_pickle() -> None:
    position, agent = cardlab.Match("pishti").position(), cardlab.agent("random", seed=3)
    assert agent.chances(position) == dict.fromkeys(position.legal_moves(), 0.25)
    twin = pickle.loads(pickle.dumps(agent))
    moves = [agent.choose(position) for _ in range(30)]
    assert moves == [twin.choose(position) for _ in range(30)]
    assert set(moves) == set(position.legal_moves())
    ratings = cardlab.agent("mc").rate(position)
    assert sorted(rating.move for rating in ratings) == sorted(position.legal_moves())
    assert ratings[0].value == max(rating.value or 0.0 for rating in ratings)
