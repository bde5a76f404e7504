"""The layout of each game's observations and actions."""

from dataclasses import dataclass, field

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


def encoding(game: str) -> Encoding:
    """The layout of a game's observations and actions."""
    facts = _native.describe(game)
    facts["fields"] = {name: slice(start, stop) for name, start, stop in facts["fields"]}
    facts["actions"] = tuple(facts["actions"])
    return Encoding(**facts)
