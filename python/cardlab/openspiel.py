"""cardlab's games in OpenSpiel, and OpenSpiel's bots and policies in cardlab.

Importing this registers `cardlab_pishti`, `cardlab_pishti_teams` and `cardlab_pits`, each a single hand.
"""

import functools
import math
import random
import threading
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeAlias

import numpy as np
import pyspiel
from open_spiel.python import policy as spiel_policy

from . import _agents
from ._encoding import GAMES, encoding
from ._native import Match, Position
from ._streams import QUESTION

__all__ = ["Bot", "Game", "PolicyAgent", "State", "agent", "policy", "state_of"]

# No margin of a hand reaches these, and no hand is longer.
BOUNDS = {"pishti": (300, 48), "pishti-teams": (300, 48), "pits": (2, 5 * 54)}


def _rules(position: Position) -> dict[str, Any]:
    rules: dict[str, Any] = position.to_dict()["rules"]
    del rules["target"]
    return {"wilds": "lower"} | rules if position.game == "pits" else rules


class Dealing:
    """How a game is dealt by chance nodes. Each deals one kind of card, and a hand comes in rising order.

    Suits do not matter in Pishti, so its kinds are those of the actions. In Pits each card is a kind.
    """

    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        self.name, self.rules = name, dict(parameters)
        given = self.rules.pop("deck", "").split()
        self.moves = [move for move in self.rules.pop("moves", "").split("/") if move.strip()]
        sample = Match(name, rules=self.rules)
        cards, layout = sorted(sample.decks[0]), encoding(name)
        self.actions = layout.actions
        self.kinds = cards if name == "pits" else list(layout.actions)
        self.kind_of = {card: self.kinds.index(card if card in self.kinds else card[0]) for card in cards}
        self.deck = given + ["?"] * (len(cards) - len(given))
        self.stock = [card for card in cards if card not in given]
        if len(self.deck) != len(cards) or self.deck.count("?") != len(self.stock):
            raise ValueError(f"`deck` holds cards of {name}, each at most once, and ? for any that chance deals")
        if name == "pits":
            groups = [range(seat, len(cards), sample.seats) for seat in range(sample.seats)]
        else:
            groups = [range(3, 4), range(3), *(range(first, first + 4) for first in range(4, len(cards), 4))]
        hands = [[place for place in group if self.deck[place] == "?"] for group in groups]
        self.places = [place for hand in hands for place in hand]
        # For each card to deal, how many of its hand come before it and after it.
        self.neighbours = [(before, len(hand) - before - 1) for hand in hands for before in range(len(hand))]

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    def outcomes(self, dealt: list[int]) -> list[tuple[int, float]]:
        before, after = self.neighbours[len(dealt)]
        first = len(dealt) - before
        left = Counter(self.kind_of[card] for card in self.stock) - Counter(dealt[:first])
        if self.places[len(dealt)] == 3 and self.rules.get("opening_jack") == "redeal":
            del left[self.kinds.index("J")]

        def hands_starting(kinds: list[int]) -> int:
            *lower, (last, held) = Counter(kinds).items()
            higher = sum(count for kind, count in left.items() if kind > last)
            rest = sum(
                math.comb(left[last], held + more) * math.comb(higher, after - more) for more in range(after + 1)
            )
            return rest * math.prod(math.comb(left[kind], count) for kind, count in lower)

        hand = dealt[first:]
        ways = {kind: hands_starting([*hand, kind]) for kind in sorted(left) if kind >= max(hand, default=0)}
        total = sum(ways.values())
        return [(kind, count / total) for kind, count in ways.items() if count]

    def match(self, dealt: list[int]) -> Match:
        # The suits are shuffled, so that one's own say nothing of the other hands.
        stock = random.Random(bytes(dealt)).sample(self.stock, len(self.stock))
        stock.sort(key=self.kind_of.__getitem__)
        deck = self.deck.copy()
        for (_, place), card in zip(sorted(zip(dealt, self.places, strict=True)), stock, strict=True):
            deck[place] = card
        match = Match(self.name, rules=self.rules, decks=[deck])
        for move in self.moves:
            match.play(move)
        return match

    def knowledge(self, position: Position) -> str:
        """All that a seat knows, and so all that it ever knew in this hand."""

        def kinds(cards: list[str]) -> list[str]:
            return cards if self.name == "pits" else [self.kinds[self.kind_of[card]] for card in cards]

        fields = position.to_dict()
        *covered, top = kinds(fields.get("table") or []) or [""]
        parts = [sorted(kinds(position.hand)), [*sorted(covered), top], kinds(position.moves)]
        return f"seat {position.seat} | " + " | ".join(",".join(part) for part in parts)


class State(pyspiel.State):  # type: ignore[misc]
    """A hand. The actions are those of `cardlab.encoding`, and the returns are the margins."""

    def __init__(self, game: "Game", match: Match | None = None) -> None:
        super().__init__(game)
        self.dealing: Dealing = game.dealing
        self.dealt: list[int] = []
        self.match = match if match or self.dealing.places else self.dealing.match([])
        """The cardlab.Match, once every card is dealt."""
        # A position of a tournament may be from the middle of a whole game.
        self.hand_number = match.hand_number if match else 0
        self.earlier = match.margins if match else [0.0] * game.num_players()

    def position(self, player: int | None = None) -> Position:
        """What a seat knows, by default the one to move."""
        if self.match is None:
            raise ValueError("the cards are still being dealt")
        return self.match.position(player)

    def current_player(self) -> int:
        if self.match is None:
            return int(pyspiel.PlayerId.CHANCE)
        seat = self.match.to_move if self.match.hand_number == self.hand_number else None
        return int(pyspiel.PlayerId.TERMINAL) if seat is None else seat

    def is_terminal(self) -> bool:
        return self.match is not None and (self.match.is_over or self.match.hand_number != self.hand_number)

    def returns(self) -> list[float]:
        now = self.match.margins if self.match else self.earlier
        return [after - before for after, before in zip(now, self.earlier, strict=True)]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.dealing.outcomes(self.dealt)

    def _legal_actions(self, player: int) -> list[int]:
        actions: list[int] = self.position(player).mask().nonzero()[0].tolist()
        return actions

    def _apply_action(self, action: int) -> None:
        if self.match is not None:
            self.match.play(self.position().move_of(action))
            return
        self.dealt.append(int(action))
        if len(self.dealt) == len(self.dealing.places):
            self.match = self.dealing.match(self.dealt)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"deal {self.dealing.kinds[action]}"
        return self.dealing.actions[action]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "State":
        """A state that fits what the seat knows. It has no history."""
        # OpenSpiel's searches pass a sampler without a seed, and a tournament must repeat.
        seed = int(sampler() * 2**53) if QUESTION.seeds is None else next(QUESTION.seeds) % 2**64
        return State(self.get_game(), self.position(player).sample(seed))

    def __str__(self) -> str:
        if self.match is None:
            return "dealt: " + " ".join(self.dealing.kinds[kind] for kind in self.dealt)
        return f"deck: {' '.join(self.match.decks[-1])}\nmoves: {', '.join(self.match.moves)}"


class Observer:
    """A seat's `observation()` as the tensor, which sums up the past, and all that it knows as the string."""

    def __init__(self, name: str) -> None:
        self.tensor = np.zeros(encoding(name).size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: State, player: int) -> None:
        self.tensor[:] = 0 if state.match is None else state.position(player).observation()

    def string_from(self, state: State, player: int) -> str:
        return f"seat {player}" if state.match is None else state.dealing.knowledge(state.position(player))


class Game(pyspiel.Game):  # type: ignore[misc]
    """Its parameters are the rule options, and a start for a smaller game.

    `deck` has the first cards, with ? for any that chance deals, and `moves` the first moves, with / between.
    """

    name: str

    def __init__(self, parameters: Mapping[str, Any] | None = None) -> None:
        name = self.name
        self.dealing = Dealing(name, parameters or {})
        layout, (margin, length) = encoding(name), BOUNDS[name]
        facts = pyspiel.GameInfo(
            num_distinct_actions=len(layout.actions),
            max_chance_outcomes=len(self.dealing.kinds),
            num_players=layout.seats,
            min_utility=-margin,
            max_utility=margin,
            utility_sum=0.0,
            max_game_length=length,
        )
        super().__init__(_game_type(name), facts, dict(parameters or {}))

    def new_initial_state(self) -> State:
        return State(self)

    def max_chance_nodes_in_history(self) -> int:
        return len(self.dealing.places)

    def make_py_observer(self, kind: pyspiel.IIGObservationType | None = None, parameters: object = None) -> Observer:
        is_own = kind is None or (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER)
        if parameters or not is_own:
            raise ValueError("the one observation is all that a seat knows")
        return Observer(self.dealing.name)


def _short_name(name: str) -> str:
    return f"cardlab_{name.replace('-', '_')}"


@functools.cache
def _game_type(name: str) -> pyspiel.GameType:
    return pyspiel.GameType(
        short_name=_short_name(name),
        long_name=f"cardlab's {name}",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=encoding(name).seats,
        min_num_players=encoding(name).seats,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"deck": "", "moves": "", **_rules(Match(name).position())},
    )


# OpenSpiel lets go of what makes a game after Python has ended, which only a class survives.
for _name in GAMES:
    pyspiel.register_game(_game_type(_name), type("Game", (Game,), {"name": _name}))


@functools.cache
def _game(name: str, rules: tuple[tuple[str, Any], ...]) -> Game:
    game: Game = pyspiel.load_game(_short_name(name), dict(rules))
    return game


def state_of(position: Position) -> State:
    """A state that fits a position, with a guess at the hidden cards and no history."""
    return State(_game(position.game, tuple(_rules(position).items())), position.sample(position.seed))


MakeBot: TypeAlias = Callable[[State, int], pyspiel.Bot]


class Bot:
    """One of OpenSpiel's bots as an agent. It is shown a guess at the hidden cards, and never the true ones."""

    def __init__(self, source: pyspiel.Bot | MakeBot) -> None:
        self.__wrapped__, self._turn = source, threading.Lock()

    def choose(self, position: Position) -> str:
        state, source = state_of(position), self.__wrapped__
        if not isinstance(source, pyspiel.Bot):
            return position.move_of(source(state, position.seed % 2**31).step(state))
        with self._turn:
            return position.move_of(source.step(state))

    def __deepcopy__(self, _memo: object) -> Self:
        return self


class PolicyAgent:
    """One of OpenSpiel's policies as an agent that gives its chances."""

    def __init__(self, source: spiel_policy.Policy) -> None:
        self.__wrapped__ = source

    def chances(self, position: Position) -> dict[str, float]:
        chances = self.__wrapped__.action_probabilities(state_of(position))
        return {position.move_of(action): float(chance) for action, chance in sorted(chances.items()) if chance}

    def choose(self, position: Position) -> str:
        chances = self.chances(position)
        return random.Random(position.seed).choices(list(chances), list(chances.values()))[0]

    def __deepcopy__(self, _memo: object) -> Self:
        return self


def agent(source: spiel_policy.Policy | pyspiel.Bot | MakeBot) -> Bot | PolicyAgent:
    """An agent from one of OpenSpiel's policies or bots, or from a function `make(state, seed)` that returns a bot.

    That function is called for each move, so a run repeats. A bot that is given as it is serves every seat.
    """
    if hasattr(source, "action_probabilities"):
        return PolicyAgent(source)
    if isinstance(source, pyspiel.Bot) or callable(source):
        return Bot(source)
    raise TypeError(f"expected a policy, a bot, or a function that makes a bot, not {source!r:.80}")


class AgentPolicy(spiel_policy.Policy):  # type: ignore[misc]
    def __init__(self, game: Game, source: _agents.AgentLike) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._agent = _agents.agent(source)

    def action_probabilities(self, state: State, player_id: int | None = None) -> dict[int, float]:
        position = state.position(player_id)
        chances = self._agent.chances(position)
        if chances is None:
            raise ValueError(f"{self._agent} does not give the chances of its moves")
        by_action = dict.fromkeys(state.legal_actions(), 0.0)
        for move, chance in chances.items():
            by_action[position.action_of(move)] += chance / sum(chances.values())
        return by_action


def policy(game: Game, source: _agents.AgentLike) -> AgentPolicy:
    """A cardlab agent that gives its chances, as one of OpenSpiel's policies."""
    return AgentPolicy(game, source)
