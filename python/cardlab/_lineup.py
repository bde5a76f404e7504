"""Turning a tournament's agents into the text that names them, and the objects behind that text."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from ._agents import Agent, AgentLike
from ._bridge import Policy
from ._language import LanguageModel

Agents: TypeAlias = AgentLike | Iterable[AgentLike] | Mapping[str, AgentLike]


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
            name = f"python_{len(self.guests) + 1}"
            self.guests.append((name, source))
        return f"{self._new_label(source) if label is None else label}={name}"

    def _new_label(self, agent: AgentLike) -> str:
        named: object = agent.function if isinstance(agent, Policy) else agent
        named = named.ask if isinstance(named, LanguageModel) else named
        label = stem = re.sub(r"\W", "", getattr(named, "__name__", type(named).__name__)) or "python"
        repeat = 1
        while label in self._labels:
            repeat += 1
            label = f"{stem}#{repeat}"
        self._labels.add(label)
        return label
