"""Logs as training data."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest

import cardlab


def whole(path: Path, batch_size: int = 4096, label: str | None = None) -> cardlab.Examples:
    batches = list(cardlab.read_log(path, batch_size=batch_size, label=label))
    assert all(len(batch.actions) == batch_size for batch in batches[:-1])
    return cardlab.Examples(*(np.concatenate(column) for column in zip(*batches, strict=True)))


@pytest.mark.parametrize("game", cardlab.GAMES)
@pytest.mark.filterwarnings("error::cardlab.RepeatedHandsWarning")
def test_each_row_is_a_move_of_the_log(game: str, tmp_path: Path) -> None:
    rules = {"target": 3 if game == "pits" else 30}
    cardlab.tournament(
        game, "random", against="greedy", games=10, rules=rules, fresh_deals=True, out=tmp_path, log=True
    )
    examples, row, sides = whole(tmp_path, 37), 0, cardlab.encoding(game).sides
    greedy_rows = []
    for number, text in enumerate((tmp_path / "log.jsonl").read_text().splitlines()):
        line = json.loads(text)
        match = cardlab.Match(game, unit="game", rules=rules, decks=[hand["deck"] for hand in line["hands"]])
        for hand in line["hands"]:
            for move in hand["moves"]:
                position = match.position()
                own = hand["points"][position.seat]
                assert np.array_equal(examples.observations[row], position.observation())
                assert examples.masks[row, examples.actions[row]]
                assert examples.exact[row] == (position.move_of(examples.actions[row]) == move)
                assert examples.outcomes[row] == own - (sum(hand["points"][:sides]) - own) / (sides - 1)
                assert (examples.games[row], examples.hands[row]) == (number, match.hand_number)
                greedy_rows += [row] * (line["agents"][position.seat] == "greedy")
                match.play(move)
                row += 1
    assert row == len(examples.actions)
    assert np.array_equal(whole(tmp_path, label="greedy").observations, examples.observations[greedy_rows])
    with pytest.raises(ValueError, match="'greedy', 'random'"):
        whole(tmp_path, label="gredy")


def test_a_hand_that_is_held_several_times_is_pointed_out(tmp_path: Path) -> None:
    cardlab.tournament("pits", "counter", against="greedy", hands=20, out=tmp_path, log=True)
    with pytest.warns(cardlab.RepeatedHandsWarning, match="fresh-deals"):
        examples = whole(tmp_path)
    assert (len(set(examples.games)), len(set(examples.groups))) == (20, 4)


def test_a_log_is_read_as_people_save_it(tmp_path: Path) -> None:
    match, file = cardlab.Match("pishti"), tmp_path / "log"
    cardlab.agent("greedy").finish_hand(match)
    text = f"{match.to_log()}\r\n\r\n"
    for data in [text.encode("utf-8-sig"), text.encode("utf-16"), gzip.compress(text.encode())]:
        file.write_bytes(data)
        assert len(whole(file).actions) == 48
    file.write_bytes(text.encode("utf-8-sig") * 2)
    with pytest.warns(cardlab.RepeatedHandsWarning):
        assert len(whole(file).actions) == 96
    file.write_text(text + text[:100])
    with pytest.raises(ValueError, match="line 3"):
        whole(file)
