"""Turning a tournament's agents into the text that names them, and the objects behind that text."""

import operator
import random
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

import numpy as np

from ._agents import Agent, AgentLike
from ._bridge import Policy
from ._native import Match, Position

Agents: TypeAlias = AgentLike | Iterable[AgentLike] | Mapping[str, AgentLike]

# A policy is asked once about all its positions, and a function may take long over each.
POLICY_PROBES = 1024
FUNCTION_PROBES = 32


class Lineup:
    """`guests` collects each object with the name that it plays under."""

    def __init__(self) -> None:
        self.guests: list[tuple[str, AgentLike]] = []
        self._labels: set[str] = set()

    def add_all(self, agents: Agents) -> list[str]:
        if isinstance(agents, Mapping):
            return [self.add(agent, label) for label, agent in agents.items()]
        if isinstance(agents, set | frozenset):
            raise TypeError("the order of the agents decides their seats, so give a list or a dict, not a set")
        if isinstance(agents, str) or not isinstance(agents, Iterable):
            return [self.add(agents)]
        return [self.add(agent) for agent in agents]

    def add(self, agent: AgentLike, label: str | None = None) -> str:
        source = agent.source if isinstance(agent, Agent) else agent
        if label is not None and (not isinstance(label, str) or re.search("[:=]", label)):
            raise ValueError(f"a label is a str with no : or = in it, and {label!r} is not")
        if isinstance(source, str):
            return source if label is None else f"{label}={source}"
        name = next((name for name, guest in self.guests if guest is source), None)
        if name is None:
            # By this name a report knows that no command can play the agent.
            name = f"python_{len(self.guests) + 1}"
            self.guests.append((name, source))
        return f"{self._new_label(source) if label is None else label}={name}"

    def _new_label(self, agent: AgentLike) -> str:
        named = agent.function if isinstance(agent, Policy) else agent
        label = stem = re.sub(r"\W", "", getattr(named, "__name__", type(named).__name__)) or "python"
        repeat = 1
        while label in self._labels:
            repeat += 1
            label = f"{stem}#{repeat}"
        self._labels.add(label)
        return label


def revision(agent: AgentLike, game: str, unit: Literal["hand", "game"], rules: Mapping[str, object] | None) -> int:
    """The agent's own `revision`, or a hash of its moves in fixed positions, or 0 if those do not repeat."""
    if (declared := getattr(agent, "revision", None)) is not None:
        if not 0 < operator.index(declared) < 1 << 32:
            raise ValueError(f"a `revision` must be from 1 to 2**32 - 1, not {declared}")
        return operator.index(declared)
    count, rng = POLICY_PROBES if isinstance(agent, Policy) else FUNCTION_PROBES, random.Random(0)
    positions: list[Position] = []
    while len(positions) < count:
        match = Match(game, seed=0, deal=len(positions), unit=unit, rules=rules)
        while not match.is_over and match.hand_number < 2 and len(positions) < count:
            moves = match.position().short_list()
            if len(moves) > 1 and rng.random() < 0.25:
                positions.append(match.position())
            match.play(moves[int(rng.random() * len(moves))])
    first, second = (_moves(agent, positions) for _ in range(2))
    return max(1, zlib.crc32(repr(first).encode())) if first == second else 0


def _moves(agent: AgentLike, positions: list[Position]) -> list[str]:
    if not isinstance(agent, Policy):
        player = Agent(agent)
        return [player.choose(position, seed=seed) for seed, position in enumerate(positions)]
    masks = np.stack([position.mask() for position in positions])
    chances = agent(np.stack([position.observation() for position in positions]), masks.copy())
    # Draws, unlike the chances themselves, hardly ever differ by another processor's rounding.
    totals, rng = np.cumsum(chances * masks, axis=1, dtype=np.float64), random.Random(0)
    return [str(np.searchsorted(row, rng.random() * row[-1])) for row in totals]
