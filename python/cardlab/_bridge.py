"""Agents that are written in Python, as the native part calls them."""

import importlib
import inspect
import math
import operator
import os
import sys
import threading
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

BATCH_LIMIT = 1 << 16


class Policy:
    """An agent that is asked about many positions at once.

    `function(observations, masks)` gives each action's chance, in an array of the shape of `masks`. cardlab draws
    among the legal actions in proportion, with the seat's own stream, so a row need not add up to 1. Each row must
    depend on its own position alone. A tournament keeps `batch` games in flight on each thread.

    `revision` is a number that you raise when the policy changes, so that a run's folder never blends two versions.
    Without one, cardlab tells them apart by their moves in some fixed positions.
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

    def __call__(self, observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> NDArray[np.floating[Any]]:
        """The function's answer, checked."""
        shape = masks.shape
        answer: Any = self.function(observations, masks)
        # A tensor of PyTorch may track its gradient, or live on another device.
        chances = np.asarray(answer.detach().cpu() if hasattr(answer, "detach") else answer)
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
    """One agent, which the threads of a run call one at a time."""

    def __init__(self, agent: object) -> None:
        function = getattr(agent, "choose", agent)
        if not callable(function) or isinstance(agent, type):
            raise TypeError(
                f"an agent is a name, a function from a position to a move, or a cardlab.Policy, not {agent!r:.80}"
            )
        self.batch = agent.batch if isinstance(agent, Policy) else None
        self._function: Callable[..., Any] = function
        self._lock = threading.RLock()

    def ask(self, *question: object) -> object:
        with self._lock:
            return self._function(*question)


def describe(error: BaseException) -> str:
    """An exception with its traceback, less the frames of this package and of imports."""
    report = traceback.TracebackException.from_exception(error)
    hidden = (os.path.dirname(__file__) + os.sep, os.path.dirname(importlib.__file__) + os.sep, "<frozen")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(hidden)]
    return "".join(report.format()).strip()


def load(command: str, folder: str | os.PathLike[str]) -> Guest:
    """Builds `MODULE.FACTORY[:KEY=VALUE,...]`, looking for the module in `folder` first."""
    target, _, given = command.partition(":")
    module, _, name = target.strip().rpartition(".")
    if not module or not all(part.isidentifier() for part in [*module.split("."), name]):
        raise ValueError(f"a Python agent is written py:MODULE.FACTORY[:KEY=VALUE,...], not py:{command}")
    if (home := os.path.abspath(folder)) not in sys.path:
        sys.path.insert(0, home)
        importlib.invalidate_caches()
    factory = getattr(importlib.import_module(module), name)
    if isinstance(factory, Policy) or not callable(factory):
        raise TypeError(f"{target} must be a function that returns an agent, not {type(factory).__name__}")
    made = factory(**_parameters(given, factory))
    if isinstance(made, str):
        raise TypeError(f"{target} returned a name: return cardlab.agent({made!r})")
    return Guest(made)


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
