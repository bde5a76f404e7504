"""A language model as an agent."""

import asyncio
import concurrent.futures
import inspect
import operator
import os
import threading
import time
from collections.abc import Awaitable, Callable
from typing import Self

from ._native import Position
from ._replies import read_reply
from ._streams import QUESTION

# In seconds, for a move with all its retries, unless the run says otherwise.
MOVE_TIMEOUT = 300
RETRY_LIMIT = 100
# A server that has just failed gets this many seconds, and twice as many each time.
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 8
QUOTED_LETTERS = 300

# A small model answers only if the question comes last.
REQUEST = (
    'End your reply with a line that says "Move:" and then your move.\n'
    "Question: which one of the legal moves do you play?"
)


class LanguageModel:
    """An agent that puts each position to `ask(prompt)`, a plain or `async` function that returns the reply.

    If a reply names no legal move or several, or `ask` raises, it is asked again up to `retries` times, and
    after that the move is a fault. A move with no choice costs no call. Its replies are the move's note in the log.
    `revision` is as for a Policy.
    """

    def __init__(
        self, ask: Callable[[str], str | Awaitable[str]], *, retries: int = 2, revision: int | None = None
    ) -> None:
        if not callable(ask):
            raise TypeError(f"a LanguageModel takes a function from a prompt to a reply, not {type(ask).__name__}")
        if not 0 <= operator.index(retries) <= RETRY_LIMIT:
            raise ValueError(f"`retries` must be from 0 to {RETRY_LIMIT}, not {retries}")
        self.ask, self.retries, self.revision = ask, retries, revision

    def choose(self, position: Position) -> str:
        """The model's move. It raises what went wrong in the last try."""
        moves, notepad = position.legal_moves(), QUESTION.notepad
        if not moves:
            raise ValueError(f"seat {position.seat} is not to move")
        if notepad:
            notepad.count(0, 0)
        if len(moves) == 1:
            return moves[0]
        description, objection, record = position.describe(), "", []
        for attempt in range(self.retries + 1):
            if notepad:
                notepad.count(1, min(attempt, 1))
            reply = None
            try:
                reply = self._reply(f"{description}\n\n{objection}{REQUEST}")
                record.append(reply)
                return read_reply(reply, position)
            except Exception as error:
                # A server's error may quote a key, and a log may be published.
                record.append(f"[{type(error).__name__}]" if reply is None else f"[Not accepted: {error}]")
                if attempt == self.retries:
                    if reply is None:
                        raise
                    raise ValueError(f"the model's reply, {_ending(reply)!r}, is no move: {error}") from None
                if reply is None:
                    time.sleep(min(FIRST_PAUSE * 2**attempt, LONGEST_PAUSE))
                else:
                    objection = f'Your last reply was "{_ending(reply)}". That was not accepted: {error}.\n'
            finally:
                if notepad:
                    notepad.note("\n".join(record))
        raise AssertionError("the last try returns or raises")

    __call__ = choose

    def _reply(self, prompt: str) -> str:
        reply: object = self.ask(prompt)
        if inspect.isawaitable(reply):
            reply = _wait_for(reply)
        if not isinstance(reply, str):
            raise TypeError(f"`ask` returns the reply as a str, not {reply!r:.80}")
        return reply

    def __deepcopy__(self, _memo: object) -> Self:
        """It remembers nothing, and a client's connections cannot be copied."""
        return self


def _ending(reply: str) -> str:
    reply = reply.strip()
    return reply if len(reply) <= QUOTED_LETTERS else f"…{reply[-QUOTED_LETTERS:]}"


# One for all calls, since a client is tied to the loop that first used it. A forked process starts its own.
_loops: dict[int, asyncio.AbstractEventLoop] = {}
_starting = threading.Lock()


def _wait_for(awaitable: Awaitable[object]) -> object:
    async def result() -> object:
        return await awaitable

    with _starting:
        if os.getpid() not in _loops:
            _loops[os.getpid()] = loop = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="cardlab loop", daemon=True).start()
    future = asyncio.run_coroutine_threadsafe(result(), _loops[os.getpid()])
    try:
        # A run can end a call that it has given up on only between waits.
        while not future.done():
            concurrent.futures.wait([future], timeout=0.2)
        return future.result()
    finally:
        future.cancel()
