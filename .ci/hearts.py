"""Replays logs of examples/hearts.rs in OpenSpiel, which must have the same legal moves and scores.

Usage: hearts.py PROGRAM, where PROGRAM is the built example.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pyspiel

HANDS = 2000
NO_PASSING = 0


def action(card: str) -> int:
    return 4 * "23456789TJQKA".index(card[0]) + "cdhs".index(card[1])


def main() -> None:
    program = sys.argv[1]
    game = pyspiel.load_game("hearts(pass_cards=false)")
    with tempfile.TemporaryDirectory() as out:
        # Search sheds its points, and so reaches other endings than random play does.
        play = ["tournament", "hearts", "random", "mc:rollouts=20", "--mixed", "--fresh-deals"]
        options = ["--hands", str(HANDS), "--log", "--quiet", "--out", out]
        subprocess.run([program, *play, *options], check=True, stdout=subprocess.DEVNULL)
        log = Path(out) / "log.jsonl"
        hands = [json.loads(line)["hands"][0] for line in log.read_text().splitlines()]
        printed = subprocess.check_output([program, "replay", str(log), "--positions"], text=True)
    positions = map(json.loads, printed.splitlines())
    for hand in hands:
        state = game.new_initial_state()
        for outcome in [NO_PASSING, *map(action, hand["deck"])]:
            state.apply_action(outcome)
        for move in hand["moves"]:
            position = next(positions)
            ours = (position["seat"], sorted(map(action, position["legal"])))
            if ours != (state.current_player(), state.legal_actions()):
                sys.exit(f"the legal moves differ in {position}")
            state.apply_action(action(move))
        if not state.is_terminal() or state.returns() != hand["points"]:
            sys.exit(f"OpenSpiel scores {state.returns()} in {hand}")
    moons = sum(sorted(hand["points"]) == [0, 0, 0, 26] for hand in hands)
    if len(hands) != HANDS or not moons:
        sys.exit(f"there are {len(hands)} hands, and {moons} in which a seat took every point")
    print(f"{HANDS} hands of Hearts replay in OpenSpiel, with {moons} moons.")


if __name__ == "__main__":
    main()
