"""What shows that a Python agent is the one that played a folder's games."""

import ast
import functools
import importlib.util
import operator
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import CodeType, FunctionType, MethodType
from typing import Any, TypeGuard

from ._modules import is_own, loaded_text, text_on_disk
from ._native import DESCRIPTION_VERSION

# A script often holds both an agent and the call that plays it. These keywords of that call are
# what one edits to go on with a run, and they are no part of the agent.
RUN_KEYWORDS = {
    "concurrency",
    "extend",
    "force",
    "games",
    "hands",
    "move_timeout",
    "out",
    "progress",
    "shard",
    "threads",
    "unchanged",
}


@dataclass
class Identity:
    revision: int | None = None
    sources: dict[str, bytes] = field(default_factory=dict)
    """By the name that the run records."""
    files: dict[str, str] = field(default_factory=dict)
    """The paths of other files, likewise."""
    edited: list[str] = field(default_factory=list)
    """The source files that no longer hold the code that plays."""

    def add_prompts(self, agent: object) -> None:
        """A model that is asked in other words, or more often, plays otherwise."""
        from . import LanguageModel  # It imports this module.

        for layer in _layers(agent):
            if isinstance(layer, LanguageModel):
                self.sources["(prompt)"] = f"version {DESCRIPTION_VERSION}, {layer.retries} retries".encode()

    def add_modules(self, namespaces: Iterable[Mapping[str, Any]]) -> None:
        """Adds each module's text, and that of the user's own modules which it imports."""
        waiting, seen = list(namespaces), set()
        for namespace in waiting:
            file = namespace.get("__file__")
            if not isinstance(file, str) or file in seen:
                continue
            seen.add(file)
            text, name = loaded_text(namespace), os.path.basename(file)
            self.sources[name] = self.sources.get(name, b"") + _without_run_keywords(text)
            if _without_run_keywords(text) != _without_run_keywords(text_on_disk(file)):
                self.edited.append(file)
            for imported in _imports(_parse(text), namespace.get("__package__")):
                if is_own(getattr(sys.modules.get(imported), "__file__", None)):
                    waiting.append(vars(sys.modules[imported]))


def of_object(agent: object) -> Identity:
    functions = _functions(agent)
    identity = Identity(_revision(agent))
    identity.add_prompts(agent)
    identity.add_modules(function.__globals__ for function in functions)
    # This tells apart what has no file, as in a notebook, and two agents of one module.
    identity.sources["(code)"] = repr([_instructions(function.__code__) for function in functions]).encode()
    return identity


def of_factory(module: object, factory: object, agent: object) -> Identity:
    identity = Identity(_revision(agent) or _revision(factory))
    identity.add_prompts(agent)
    identity.add_modules([vars(module), *(function.__globals__ for function in _functions(agent))])
    return identity


def _layers(agent: object) -> Iterator[object]:
    """An agent, and whatever it merely wraps."""
    from . import Agent, LanguageModel, Policy  # They import this module.

    yield agent
    if isinstance(agent, MethodType):
        yield from _layers(agent.__self__)
    elif isinstance(agent, functools.partial):
        yield from _layers(agent.func)
    elif isinstance(agent, Policy):
        yield from _layers(agent.function)
    elif isinstance(agent, LanguageModel):
        yield from _layers(agent.ask)
    elif isinstance(agent, Agent):
        yield from _layers(agent.source)
    elif "__wrapped__" in getattr(agent, "__dict__", ()):
        yield from _layers(vars(agent)["__wrapped__"])


def _revision(agent: object) -> int | None:
    for layer in _layers(agent):
        declared = getattr(layer, "revision", None)
        if declared is None:
            continue
        if not hasattr(declared, "__index__") or not 0 < operator.index(declared) < 1 << 32:
            raise ValueError(f"a `revision` must be from 1 to 2**32 - 1, not {declared!r}")
        return operator.index(declared)
    return None


def _functions(agent: object) -> list[FunctionType]:
    """The agent's function or methods, and the user's own functions that those name."""
    found: list[object] = []
    for layer in _layers(agent):
        found.append(layer.__func__ if isinstance(layer, MethodType) else layer)
        found += [getattr(type(layer), name, None) for name in ("choose", "__call__")]
        methods = (method for kind in type(layer).__mro__ for method in vars(kind).values())
        found += filter(_is_own_function, methods)
    functions = [it for it in dict.fromkeys(it for it in found if isinstance(it, FunctionType)) if not _is_ours(it)]
    for function in functions:
        for name in function.__code__.co_names:
            if _is_own_function(named := function.__globals__.get(name)) and named not in functions:
                functions.append(named)
    return functions


def _is_ours(function: FunctionType) -> bool:
    return function.__globals__.get("__package__") == __package__


def _is_own_function(thing: object) -> TypeGuard[FunctionType]:
    # A notebook has no file.
    return isinstance(thing, FunctionType) and is_own(thing.__globals__.get("__file__", "notebook.py"))


def _instructions(constant: object) -> object:
    """Code without its place in a file, in a form whose text is the same in every process."""
    if isinstance(constant, CodeType):
        return constant.co_code, constant.co_names, [_instructions(inner) for inner in constant.co_consts]
    return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant


def _parse(text: bytes) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.parse("")


def _without_run_keywords(text: bytes) -> bytes:
    tree = _parse(text)
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _starts_run(ast.unparse(node.func))]
    for call in calls:
        call.keywords = [keyword for keyword in call.keywords if keyword.arg not in RUN_KEYWORDS]
    return ast.unparse(tree).encode() if calls else text


def _starts_run(function: str) -> bool:
    return function == "cardlab.run" or function.rpartition(".")[2] == "tournament"


def _imports(node: ast.AST, package: str | None) -> Iterator[str]:
    """Those inside functions are left out, since they may not have been made yet."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and (package or not node.level):
        base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        yield from [base, *(f"{base}.{alias.name}" for alias in node.names)]
    elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child, package)
