"""Tournaments, with the names, defaults and results of the command."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Literal

from . import _native
from ._agents import AgentLike
from ._bridge import Guest
from ._identity import of_object
from ._language import MOVE_TIMEOUT, LanguageModel
from ._lineup import Agents, Lineup
from ._progress import Progress, listening
from ._results import Results


def tournament(
    game: str,
    agents: Agents,
    *,
    against: Agents | None = None,
    partner: AgentLike | None = None,
    games: int | None = None,
    hands: int | None = None,
    seed: int = 1,
    rules: Mapping[str, object] | None = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    mixed: bool = False,
    self_play: bool = False,
    fresh_deals: bool = False,
    aivat: bool = False,
    sprt: tuple[float, float] | None = None,
    description: str | None = None,
    move_timeout: float | None = None,
    on_fault: Literal["stop", "random"] | None = None,
    out: str | os.PathLike[str] | None = None,
    per_game: bool = False,
    log: bool = False,
    shard: tuple[int, int] | None = None,
    force: bool = False,
    extend: bool = False,
    unchanged: bool = False,
    threads: int | None = None,
    concurrency: int | None = None,
    progress: Progress = None,
) -> Results:
    """Plays a tournament. Each option is the flag of `cardlab tournament` that has its name.

    `agents` and `against` are lists, or dicts from labels. An agent is a name, a function from a position to a
    move, or a Policy. With `out` the run has a folder, with checkpoints and a report. After Ctrl-C
    or an agent's exception, the same call goes on from there: with `unchanged=True`, unless each
    Python agent has a `revision`. `shard=(0, 4)` plays the first of four shares. With
    `concurrency`, that many calls to a function or an object may be under way at once.

    `progress` is True, False, or a function of the games played and their total; by default it is shown on a
    terminal and in a notebook.
    """
    if games is not None and hands is not None:
        raise ValueError("give `games` or `hands`, not both")
    lineup = Lineup()
    plan = _native.Tournament(game, lineup.add_all(agents))
    _set(plan, against=None if against is None else lineup.add_all(against))
    _set(plan, partner=None if partner is None else lineup.add(partner))
    _set(plan, games=games, hands=hands, seed=seed, rules=rules, sprt=sprt, description=description)
    _set(plan, vary=None if vary is None else [(name, _values(name, values)) for name, values in vary.items()])
    if move_timeout is None and any(isinstance(agent, LanguageModel) for _, agent in lineup.guests):
        move_timeout = MOVE_TIMEOUT
    _set(
        plan,
        move_timeout=move_timeout,
        on_fault=on_fault,
        out=out,
        shard=shard,
        threads=threads,
        concurrency=concurrency,
    )
    _switch(plan, mixed=mixed, self_play=self_play, fresh_deals=fresh_deals, aivat=aivat)
    _switch(plan, per_game=per_game, log=log, force=force, extend=extend, unchanged=unchanged)

    guests = [(name, Guest(agent)) for name, agent in lineup.guests]
    # Only a folder outlives the objects, and so needs to know them again.
    for _, guest in guests if out is not None else []:
        guest.identity = of_object(guest.agent)
        for file in guest.identity.edited:
            warnings.warn(f"{file} was edited after it was imported, so its old code plays", stacklevel=2)
    with listening(progress) as listener:
        fields = plan.play(guests, listener)
    return Results(**fields)


def run(
    path: str | os.PathLike[str],
    *,
    allow_exec: bool = False,
    out: str | os.PathLike[str] | None = None,
    per_game: bool = False,
    log: bool = False,
    shard: tuple[int, int] | None = None,
    force: bool = False,
    extend: bool = False,
    unchanged: bool = False,
    threads: int | None = None,
    concurrency: int | None = None,
    progress: Progress = None,
) -> Results:
    """Plays an experiment file, as `cardlab run` does. Its `py:` and `exec:` agents need `allow_exec`."""
    plan = _native.Tournament.from_file(path)
    _set(plan, out=out, shard=shard, threads=threads, concurrency=concurrency)
    _switch(plan, allow_exec=allow_exec, per_game=per_game, log=log, force=force, extend=extend, unchanged=unchanged)
    with listening(progress) as listener:
        fields = plan.play([], listener)
    return Results(**fields)


def _values(name: str, values: Iterable[object]) -> list[str]:
    texts = values.split(",") if isinstance(values, str) else [str(value) for value in values]
    if any("," in text for text in texts):
        raise ValueError(f"a value of {name!r} in `vary` holds a comma")
    return texts


def _set(plan: _native.Tournament, **options: object) -> None:
    for name, value in options.items():
        try:
            if value is not None:
                plan.set(name, value)
        except TypeError as error:
            raise TypeError(f"`{name}`: {error}") from None
        except ValueError as error:
            raise ValueError(f"`{name}`: {error}") from None


def _switch(plan: _native.Tournament, **switches: bool) -> None:
    for name, is_on in switches.items():
        if is_on not in (True, False):
            raise TypeError(f"`{name}` must be True or False, not {is_on!r}")
        if is_on:
            plan.set(name, True)
