"""Measures what each habit of strong play is worth: python examples/habits.py [--game pits]

The player is `counter`, except where `learned` shows the habit and `counter` does not. It meets the plain `counter`
on the same deals, so its margin is what that habit adds.
"""

import argparse
from collections.abc import Callable
from typing import Any

import cardlab

RANKS = "3456789TJQKA2X"
UNMATCHED = cardlab.encoding("pishti").fields["unmatched"]


class Turn:
    def __init__(self, position: cardlab.Position) -> None:
        self.position = position
        self.fields: dict[str, Any] = position.to_dict()

    def was_left_unmatched(self, card: str) -> bool:
        return card[0] != "J" and bool(self.position.observation()[UNMATCHED][RANKS.index(card[0])])

    def matches(self, card: str) -> bool:
        return any(top[0] == card[0] for top in self.fields["pile"][-1:])

    def splits_pair(self, card: str) -> bool:
        return card[0] != "J" and not self.matches(card) and sum(held[0] == card[0] for held in self.position.hand) > 1

    def wilds(self, move: str) -> int:
        return sum(card[0] in "2X" for card in cards(move))

    def leads(self, move: str) -> bool:
        return self.fields["beat"] is None and bool(cards(move))


def cards(move: str) -> list[str]:
    """Those that a move of Pits lays on the table."""
    return [] if move.startswith(("pass", "give", "take")) else move.split(" as ")[0].split()


def height(move: str) -> int:
    return min((RANKS.index(card[0]) for card in cards(move)), default=-1)


# A habit is a test of the turn, the move of `learned` and that of `counter`.
Habit = Callable[[Turn, str, str], bool]
HABITS: dict[str, dict[str, Habit]] = {
    "pishti": {
        "play a rank that was left unmatched": lambda turn, new, old: (
            turn.was_left_unmatched(new) > turn.was_left_unmatched(old)
        ),
        "play from a pair": lambda turn, new, old: turn.splits_pair(new) > turn.splits_pair(old),
        "hold a pair back": lambda turn, new, old: turn.splits_pair(new) < turn.splits_pair(old),
        "spend a jack sooner": lambda _, new, old: new[0] == "J" != old[0],
        "keep a jack longer": lambda _, new, old: old[0] == "J" != new[0],
        "leave a match": lambda turn, new, old: turn.matches(new) < turn.matches(old),
        "all that learned does": lambda *_: True,
    },
    "pits": {
        "pass more": lambda _, new, old: new == "pass",
        "pass less": lambda _, new, old: old == "pass",
        "spend wild cards sooner": lambda turn, new, old: turn.wilds(new) > turn.wilds(old),
        "keep wild cards longer": lambda turn, new, old: turn.wilds(new) < turn.wilds(old),
        "lead lower": lambda turn, new, old: turn.leads(new) and height(new) < height(old),
        "lead higher": lambda turn, new, old: turn.leads(new) and height(new) > height(old),
        "all that learned does": lambda *_: True,
    },
}


def borrowing(habit: Habit) -> Callable[[cardlab.Position], str]:
    counter, learned = cardlab.agent("counter"), cardlab.agent("learned")

    def choose(position: cardlab.Position) -> str:
        old = counter.choose(position, seed=position.seed)
        new = learned.choose(position, seed=position.seed)
        return new if new != old and habit(Turn(position), new, old) else old

    return choose


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=HABITS, default="pishti")
    parser.add_argument("--hands", type=int, default=40_000)
    arguments = parser.parse_args()
    agents = {name: borrowing(habit) for name, habit in HABITS[arguments.game].items()}
    results = cardlab.tournament(arguments.game, agents, against=["counter"], hands=arguments.hands, threads=1)
    for row in results.summary[results.summary.agent != "counter"].itertuples():
        print(f"{row.agent:40}{row.margin:+.3f} ({row.margin_low:+.3f} to {row.margin_high:+.3f})")


if __name__ == "__main__":
    main()
