"""A bot for every game: cardlab tournament pishti 'mine=exec:python3 examples/bot.py' random"""

import json
import sys
from typing import Any


def choose(position: dict[str, Any]) -> str:
    legal: list[str] = position["legal"]
    if position["game"].startswith("pishti"):
        top = position["pile"][-1][0] if position["pile"] else None
        legal = [card for card in legal if card[0] == top] or legal
    else:
        legal = [move for move in legal if move != "pass"] or legal
    # Taking all chance from the seed lets a run repeat.
    seed: int = position["seed"]
    return legal[seed % len(legal)]


for line in sys.stdin:
    sys.stdout.write(json.dumps({"move": choose(json.loads(line))}) + "\n")
    sys.stdout.flush()
