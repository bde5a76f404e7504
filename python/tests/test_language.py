"""A language model at the table, served by a mock."""

import asyncio
import hashlib
import json
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import cardlab
from cardlab._replies import read_reply


def holding(game: str, cards: str) -> cardlab.Position:
    """The first position of a hand, with these among the seat's cards. In Pishti, 6c is face up."""
    own = cards.split()
    rest = [card for card in sorted(cardlab.Match(game).decks[0]) if card not in [*own, "6c"]]
    if game == "pishti":
        return cardlab.Match(game, decks=[[*rest[:3], "6c", *own, *rest[3:]]]).position()
    rest.insert(0, "6c")
    for place, card in zip(range(4, 54, 5), own, strict=False):
        rest.insert(place, card)
    return cardlab.Match(game, decks=[rest]).position()


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("7h", "7h"),
        ("as", "As"),
        ("**7♥**", "7h"),
        ("♦️10.", "Td"),
        ("I play the seven of hearts", "7h"),
        ("Ten of Diamonds!", "Td"),
        ("I'll play the jack.", "Js"),
        ('```json\n{"reason": "Js is too good", "move": "7H"}\n```', "7h"),
        ("<think>Move: Js? No.</think>Td", "Td"),
        (r"So the answer is $\boxed{7\heartsuit}$", "7h"),
        ("As the pile is small, 7h it is.", "7h"),
        ("On 6c my 7h is safe.", "7h"),
        ("If I play Td, he may take it. I will keep Js, so I play 7h.", "7h"),
        ("Options:\n- 7h is safe\n- Js takes the pile\n\n**Move:** Js", "Js"),
        ("Move: Td\nHmm.\nFinal answer: As", "As"),
        ("", "names no move"),
        ("<think>I play 7h", "names no move"),
        ("As I see it, ah, no card is good", "names no move"),
        ("7h or Td", "more than one"),
        ("As or 7h", "more than one"),
        ("Move: 7h or Td", "more than one"),
        ("7h\nTd", "more than one"),
        ("I play 7h. Wait, Td is safer.", "more than one"),
        ("I would play 7h, but Js is better.", "more than one"),
        ("I won't play 7h.", "plainly"),
        ("Should I play 7h?", "plainly"),
        ("Anything but Js", "plainly"),
        ("I play 9s, and keep 7h.", "9s is not one of the legal"),
        ("Legal moves: 7h, Td, Js, As", "not one of the legal"),
        ("I play the king.", "rank K"),
    ],
)
def test_a_reply_is_read_loosely_and_never_guessed(reply: str, move: str) -> None:
    position = holding("pishti", "7h Td Js As")
    if len(move) == 2:
        assert read_reply(reply, position) == move
    else:
        with pytest.raises(ValueError, match=move):
            read_reply(reply, position)


def test_melds_are_read_too() -> None:
    position = holding("pits", "7h 7d 8s Xb Xr")
    assert read_reply("I lead the 7 of hearts and the 7 of diamonds.", position) == "7d 7h"
    assert read_reply("Move: 7♥, black joker, Xr as 678", position) == "7h Xb Xr as 678"
    for reply in ["Move: 7h Xb Xr", "I play two 7s", "I play the seven.", "I pass"]:
        with pytest.raises(ValueError, match="readings|no move|rank|legal"):
            read_reply(reply, position)


@pytest.mark.parametrize("game", cardlab.GAMES)
def test_every_move_reads_back_and_no_hidden_card_changes_a_description(game: str) -> None:
    match, player = cardlab.Match(game, unit="game", seed=2), cardlab.agent("random", seed=1)
    while match.hand_number < 2:
        position = match.position()
        text = position.describe()
        assert text == position.sample(5).position().describe()
        assert text.endswith(", ".join(position.legal_moves()))
        assert all(f": {move}" in text for move in position.moves)
        for move in position.short_list()[-3:]:
            assert read_reply(f"Let me see.\nMove: **{move}**", position) == move
        player.play(match)


def test_a_change_to_the_description_raises_its_version() -> None:
    texts = []
    for game in cardlab.GAMES:
        match = cardlab.Match(game, unit="game", rules={"target": 50})
        while match.hand_number < 1 or len(match.moves) < 20:
            match.play(match.legal_moves()[0])
        texts.append(match.position().describe())
    digest = hashlib.sha256("".join(texts).encode()).hexdigest()[:12]
    assert (cardlab.DESCRIPTION_VERSION, digest) == (1, "25ea2d847030"), "\n\n".join(texts)


def first_legal(prompt: str) -> str:
    return prompt.partition("Legal moves: ")[2].splitlines()[0].split(", ")[0]


class Model(BaseHTTPRequestHandler):
    """By the prompt, it is slow, rambles until it is told off, or fails the first time."""

    failed: set[str]

    def do_POST(self) -> None:
        prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
        mood = hashlib.sha256(prompt.encode()).digest()[0] % 16
        reply = f"<b>Hm.</b> I play **{first_legal(prompt)}**."
        if "not accepted" in prompt:
            assert "names no move" in prompt
        elif mood == 0 and prompt not in self.failed:
            self.failed.add(prompt)
            return self.send_error(503)
        elif mood < 4:
            reply = "What a position! " * 1000
        elif mood == 4:
            time.sleep(0.05)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


@pytest.fixture
def ask() -> Iterator[Callable[[str], str]]:
    Model.failed = set()
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def model(prompt: str) -> str:
            body = json.dumps({"messages": [{"role": "user", "content": prompt}]}).encode()
            with opener.open(f"http://127.0.0.1:{server.server_port}/", body) as response:
                return str(json.load(response)["choices"][0]["message"]["content"])

        yield model
        server.shutdown()


def test_slow_failing_and_rambling_replies_are_retried_counted_and_logged(
    ask: Callable[[str], str], tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    prompts: list[str] = []

    def model(prompt: str) -> str:
        prompts.append(prompt)
        return ask(prompt)

    agents = [cardlab.LanguageModel(model), "greedy"]
    results = cardlab.tournament("pishti", agents, hands=4, out=tmp_path, log=True, concurrency=4, progress=True)
    own = results.summary.iloc[0]
    # The last card of each round is no choice.
    assert (own.agent, own.faults, own.retries) == ("model", 0, len(prompts) - 4 * 18)
    assert own.retries > len(Model.failed) > 0
    assert f"{len(prompts)} calls" in capsys.readouterr().err
    assert f"model ({own.retries} times)" in results.verdict
    lines = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().splitlines()]
    notes = [note for line in lines for note in line["hands"][0]["notes"].values()]
    assert len(notes) == 4 * 18
    assert all(note.endswith("**.") and len(note.encode()) <= 4096 for note in notes)
    assert any("[HTTPError]" in note for note in notes)
    first = cardlab.tournament("pishti", {"model": lambda it: it.legal_moves()[0], "greedy": "greedy"}, hands=4)
    assert results.margins.equals(first.margins)


def test_after_its_retries_a_reply_is_a_fault() -> None:
    def stubborn(prompt: str) -> str:
        return "No idea." if "Round 2 " in prompt else first_legal(prompt)

    agents = [cardlab.LanguageModel(stubborn, retries=1), "greedy"]
    with pytest.raises(ValueError, match="'No idea.', is no move"):
        cardlab.tournament("pishti", agents, hands=2)
    with pytest.warns(UserWarning, match="first fault"):
        own = cardlab.tournament("pishti", agents, hands=2, on_fault="random").summary.iloc[0]
    assert (own.faults, own.retries) == (6, 6)
    with pytest.raises(ZeroDivisionError):
        cardlab.LanguageModel(lambda _: str(1 / 0), retries=0).choose(cardlab.Match("pits").position())


@pytest.mark.parametrize("is_async", [False, True])
def test_calls_wait_side_by_side_and_change_no_byte(is_async: bool, tmp_path: Path) -> None:
    gates = [threading.Barrier(64, timeout=60), threading.Barrier(1)]
    async_gates = [asyncio.Barrier(64), asyncio.Barrier(1)]

    def plain(prompt: str) -> str:
        if "you: " not in prompt.partition("Cards that")[0]:
            gates[0].wait()
        return first_legal(prompt)

    async def awaited(prompt: str) -> str:
        if "you: " not in prompt.partition("Cards that")[0]:
            await async_gates[0].wait()
        return first_legal(prompt)

    agents = {"model": cardlab.LanguageModel(awaited if is_async else plain), "greedy": "greedy"}
    for concurrency in (64, 1):
        cardlab.tournament(
            "pishti", agents, hands=64, concurrency=concurrency, out=tmp_path / str(concurrency), log=True
        )
        del gates[0], async_gates[0]
    for name in ("log.jsonl", "summary.csv"):
        assert (tmp_path / "64" / name).read_bytes() == (tmp_path / "1" / name).read_bytes()


def test_aivat_takes_a_model() -> None:
    results = cardlab.tournament("pishti", cardlab.LanguageModel(first_legal), against="greedy", hands=2, aivat=True)
    assert results.summary.aivat_margin.notna().all()


def test_any_agent_may_add_a_note(tmp_path: Path) -> None:
    def noting(position: cardlab.Position) -> dict[str, str]:
        return {"move": position.legal_moves()[0], "note": f"{len(position.hand)} left \ud800"}

    cardlab.tournament("pishti", [noting, "greedy"], hands=2, out=tmp_path, log=True)
    notes = json.loads((tmp_path / "log.jsonl").read_text().splitlines()[0])["hands"][0]["notes"]
    assert notes["2"].startswith("3 left") and "1" not in notes
