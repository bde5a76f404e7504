"""Agents that are written in Python, as the native part calls them."""

import importlib
import inspect
import itertools
import math
import operator
import os
import traceback
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _identity
from ._copies import fresh, is_shared, shared
from ._modules import import_from
from ._native import Notepad, Position
from ._streams import QUESTION, SEED_STRIDE

BATCH_LIMIT = 1 << 16


class Policy:
    """An agent that is asked about many positions at once.

    `function(observations, masks)` gives each action's chance, in an array of the shape of `masks`. cardlab draws
    among the legal actions in proportion, with the seat's own stream, so a row need not add up to 1. Each row must
    depend on its own position alone. A tournament keeps `batch` games in flight on each thread, and does not ask
    where only one action is legal.

    `revision` is a number that you raise whenever the policy changes. Without one, a finished
    run is played again, and an unfinished one goes on only with `unchanged=True`.
    """

    def __init__(
        self,
        function: Callable[[NDArray[np.int8], NDArray[np.bool_]], object],
        *,
        batch: int = 4096,
        revision: int | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"a Policy takes a function of observations and masks, not {type(function).__name__}")
        if not 1 <= operator.index(batch) <= BATCH_LIMIT:
            raise ValueError(f"`batch` must be from 1 to {BATCH_LIMIT}, not {batch}")
        self.function, self.batch, self.revision = function, batch, revision
        shared(self)

    def __call__(self, observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.floating[Any]]:
        """The function's answer, checked."""
        shape = masks.shape
        answer: Any = self.function(observations, masks)
        # A tensor of PyTorch may track its gradient, live on another device, or have a type that NumPy lacks.
        is_bfloat16 = "bfloat16" in str(getattr(answer, "dtype", ""))
        if hasattr(answer, "detach"):
            answer = (answer.float() if is_bfloat16 else answer).detach().cpu()
        chances = np.asarray(answer, np.float32 if is_bfloat16 else None)
        if chances.dtype.kind not in "biuf":
            raise TypeError(f"a policy returns an array of numbers, not {type(answer).__name__} of {chances.dtype}")
        if chances.shape != shape:
            raise ValueError(f"the chances must have the shape of the masks, {shape}, not {chances.shape}")
        if not (chances.min() >= 0 and chances.max() < math.inf):
            game, action = np.argwhere(~((chances >= 0) & (chances < math.inf)))[0]
            raise ValueError(
                f"game {game} of the batch: the chance of action {action} is {chances[game, action]}, "
                "and it must be finite and not negative"
            )
        return np.require(chances, np.float64 if chances.itemsize > 4 else np.float32, ["C", "A"])


class Guest:
    """One agent, with what a run needs to know of it."""

    def __init__(self, agent: object) -> None:
        if not callable(getattr(agent, "choose", agent)) or isinstance(agent, type):
            raise TypeError(
                f"an agent is a name, a function from a position to a move, or a cardlab.Policy, not {agent!r:.80}"
            )
        self.agent = agent
        self.batch = agent.batch if isinstance(agent, Policy) else None
        self.chances = self._chances if callable(getattr(agent, "chances", None)) else None
        self.identity = _identity.Identity()
        # A first copy is made now, so that an agent which has none is refused before any game.
        self.is_copied = not (
            isinstance(agent, Policy) or is_shared(getattr(agent, "__self__", agent)) or fresh(agent, 0) is agent
        )

    def choose(self, position: Position, seat: list[Callable[[Position], object]], notepad: Notepad) -> object:
        """`seat` is empty at first, and keeps what plays that seat for the rest of its game."""
        if not seat:
            agent: Any = fresh(self.agent, position.seed) if self.is_copied else self.agent
            seat.append(getattr(agent, "choose", agent))
        outer = QUESTION.seeds, QUESTION.notepad
        QUESTION.seeds, QUESTION.notepad = itertools.count(position.seed, SEED_STRIDE), notepad
        try:
            answer = seat[0](position)
        finally:
            QUESTION.seeds, QUESTION.notepad = outer
        if isinstance(answer, str) or not (isinstance(answer, Mapping) and "move" in answer):
            return answer
        if answer.get("note") is not None:
            notepad.note(str(answer["note"]))
        return answer["move"]

    def _chances(self, position: Position) -> list[tuple[str, float]] | None:
        agent: Any = self.agent
        chances = agent.chances(position)
        if not isinstance(chances, Mapping | None):
            raise TypeError(f"`chances` returns a dict from moves to numbers, not {chances!r:.80}")
        return None if chances is None else list(chances.items())


def describe(error: BaseException) -> str:
    """An exception with its traceback, less the frames of this package and of imports."""
    report = traceback.TracebackException.from_exception(error)
    hidden = (os.path.dirname(__file__) + os.sep, os.path.dirname(importlib.__file__) + os.sep, "<frozen")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(hidden)]
    return "".join(report.format()).strip()


class Loader:
    """Builds the `py:` agents of one run, all from the same import of their modules."""

    def __init__(self) -> None:
        self._modules: dict[tuple[str, str], ModuleType] = {}

    def __call__(self, command: str, folder: str | os.PathLike[str]) -> Guest:
        """Builds `MODULE.FACTORY[:KEY=VALUE,...]`, looking for the module in `folder` first."""
        target, _, given = command.partition(":")
        module, _, name = target.strip().rpartition(".")
        if not module or not all(part.isidentifier() for part in [*module.split("."), name]):
            raise ValueError(f"a Python agent is written py:MODULE.FACTORY[:KEY=VALUE,...], not py:{command}")
        home = os.path.realpath(folder)
        if (home, module) not in self._modules:
            self._modules[home, module] = import_from(home, module)
        factory = getattr(self._modules[home, module], name)
        if isinstance(factory, Policy) or not callable(factory):
            raise TypeError(f"{target} must be a function that returns an agent, not {type(factory).__name__}")
        parameters = _parameters(given, factory)
        made = factory(**parameters)
        if isinstance(made, str):
            raise TypeError(f"{target} returned a name: return cardlab.agent({made!r})")
        guest = Guest(made)
        guest.identity = _identity.of_factory(self._modules[home, module], factory, made)
        for value in map(str, parameters.values()):
            # A factory may open a file from the current folder, or from beside its module.
            if path := next(filter(os.path.isfile, [os.path.expanduser(value), os.path.join(home, value)]), None):
                guest.identity.files[value] = path
        return guest


def _parameters(text: str, factory: Callable[..., object]) -> dict[str, object]:
    """A value is a number or a bool if it reads as one, unless its parameter is declared to be a str."""
    declared = inspect.signature(factory).parameters
    parameters: dict[str, object] = {}
    for pair in filter(str.strip, text.split(",")):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or key in parameters:
            raise ValueError(f"each parameter is written once, as KEY=VALUE, and {pair.strip()!r} is not")
        own = declared.get(key)
        is_text = own is not None and (own.annotation in (str, "str") or isinstance(own.default, str))
        parameters[key] = value if is_text else _value(value)
    return parameters


def _value(text: str) -> object:
    for number in (int, float):
        try:
            return number(text)
        except ValueError:
            pass
    return {"true": True, "false": False}.get(text.lower(), text)
