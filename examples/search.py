"""A determinised search, for any game: cardlab tournament pishti py:examples.search.searcher:worlds=20 greedy"""

from collections.abc import Callable

import cardlab


def searcher(worlds: int = 20, rollout: str = "greedy") -> Callable[[cardlab.Position], str]:
    player = cardlab.agent(rollout)

    def choose(position: cardlab.Position) -> str:
        totals = dict.fromkeys(position.short_list(), 0.0)
        for seed in range(position.seed, position.seed + worlds if len(totals) > 1 else 0):
            world = position.sample(seed)  # A guess at the hidden cards, which all the moves share.
            for move in totals:
                trial = world.copy()
                trial.play(move)
                if trial.hand_number == world.hand_number:
                    player.finish_hand(trial, seed=seed)
                totals[move] += trial.margins[position.seat]
        return max(totals, key=totals.__getitem__)

    return choose


if __name__ == "__main__":
    print(cardlab.tournament("pishti", {"search": searcher()}, against=["greedy"], hands=400))
