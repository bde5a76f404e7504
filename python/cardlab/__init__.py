"""Step the card games Pishti and Pits, train on them, and enter the result in a tournament.

    import cardlab

    def lowest(position):
        return position.legal_moves()[0]

    print(cardlab.tournament("pishti", [lowest, "greedy"], hands=1000))

docs/python.md is the manual.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._agents import Agent, AgentLike, Rating, agent
from ._analysis import compare, exploit, review, solve
from ._bridge import Policy
from ._copies import shared
from ._encoding import GAMES, Encoding, encoding
from ._language import LanguageModel
from ._logs import Examples, RepeatedHandsWarning, read_log
from ._native import DESCRIPTION_VERSION, Match, Position, __version__
from ._networks import save_network
from ._results import Results, load
from ._tournament import run, tournament
from ._vector import Step, VectorEnv

__all__ = [
    "DESCRIPTION_VERSION",
    "GAMES",
    "Agent",
    "AgentLike",
    "Encoding",
    "Examples",
    "LanguageModel",
    "Match",
    "Policy",
    "Position",
    "Rating",
    "RepeatedHandsWarning",
    "Results",
    "Step",
    "VectorEnv",
    "__version__",
    "agent",
    "compare",
    "encoding",
    "exploit",
    "load",
    "read_log",
    "review",
    "run",
    "save_network",
    "shared",
    "solve",
    "tournament",
]

if TYPE_CHECKING:
    from . import gymnasium as gymnasium
    from . import openspiel as openspiel
    from . import pettingzoo as pettingzoo
else:

    def __getattr__(name: str) -> object:
        if name not in ("gymnasium", "openspiel", "pettingzoo"):
            raise AttributeError(f"module 'cardlab' has no attribute {name!r}")
        try:
            return import_module(f".{name}", __name__)
        except ModuleNotFoundError as error:
            error.add_note(f'cardlab.{name} is an extra: pip install ".[{name}]" in cardlab\'s folder')
            raise

    # Importing it is what lets gymnasium.make find the games.
    try:
        import_module(".gymnasium", __name__)
    except ImportError:
        pass
