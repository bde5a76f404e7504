"""The layout of each game's observations and actions."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from . import _native

GAMES: tuple[str, ...] = tuple(_native.game_names())


@dataclass(frozen=True)
class Encoding:
    """How a game looks to a network. docs/python.md says what each field and action means."""

    game: str
    seats: int
    sides: int
    """Seat `s` plays for the side `s % sides`."""
    version: int
    """Raised whenever an entry or an action changes its meaning. Keep it with a trained model."""
    size: int
    """The number of entries in an observation."""
    highest: int
    """Every entry is from 0 to this."""
    fields: dict[str, slice] = field(repr=False)
    """Where each field lies, as in `observations[:, fields["hand"]]`."""
    actions: tuple[str, ...] = field(repr=False)
    """The name of each action."""
    state_size: int
    """The number of entries in a state: an observation, and then every hand."""
    state_fields: dict[str, slice] = field(repr=False)
    """Where each field of a state lies."""
    action_features: dict[str, NDArray[np.int8]] = field(repr=False, compare=False)
    """What each action plays: `ranks` has a row for each, and the others a number."""


def encoding(game: str) -> Encoding:
    """The layout of a game's observations and actions."""
    facts = _native.describe(game)
    for key in ("fields", "state_fields", "action_fields"):
        facts[key] = {name: slice(start, stop) for name, start, stop in facts[key]}
    features = np.array(facts["action_features"], np.int8)
    facts["action_features"] = {name: features[:, at].squeeze() for name, at in facts.pop("action_fields").items()}
    facts["actions"] = tuple(facts["actions"])
    return Encoding(**facts)
