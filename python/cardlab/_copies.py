"""A copy of an agent for each seat of each game."""

import copy
import random
import sys
import weakref
from typing import TypeVar

import numpy as np

T = TypeVar("T")

# By id, as `copy.deepcopy` notes what it has copied.
_shared: weakref.WeakValueDictionary[int, object] = weakref.WeakValueDictionary()
_shared_for_good: dict[int, object] = {}


def shared(thing: T) -> T:
    """Marks an agent, or a part of one such as its network, as never to be copied, and returns it.

    It then serves every seat and game, so it must not remember what it is shown.
    """
    try:
        _shared[id(thing)] = thing
    except TypeError:
        _shared_for_good[id(thing)] = thing
    return thing


def is_shared(thing: object) -> bool:
    return id(thing) in _shared or id(thing) in _shared_for_good


def fresh(agent: T, seed: int) -> T:
    """A deep copy, with its random generators seeded anew. A function is its own copy."""
    kept = dict(_shared.copy().items()) | _shared_for_good
    copies = kept.copy()
    try:
        twin = copy.deepcopy(agent, copies)
    except Exception as error:
        raise TypeError(
            f"each seat of each game gets a copy of {agent!r:.80}, and it cannot be copied: "
            f"{error}. Mark that part with cardlab.shared(part), or, if the agent remembers "
            "nothing, all of it with cardlab.shared(agent)."
        ) from error
    for original_id, part in copies.items():
        if original_id not in kept:
            _reseed(part, seed)
    return twin


def _reseed(part: object, seed: int) -> None:
    """Otherwise every seat of every game would draw the same numbers."""
    if isinstance(part, random.Random):
        part.seed(part.getrandbits(64) << 64 | seed)
    elif isinstance(part, np.random.Generator):
        _reseed(part.bit_generator, seed)
    elif isinstance(part, np.random.BitGenerator):
        part.state = type(part)([part.random_raw(), seed]).state
    elif isinstance(part, np.random.RandomState):
        _reseed(part._bit_generator, seed)
    elif (torch := sys.modules.get("torch")) and isinstance(part, torch.Generator):
        part.manual_seed(random.Random(part.initial_seed() << 64 | seed).getrandbits(63))
