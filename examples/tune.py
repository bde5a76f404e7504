"""Tunes an agent with Optuna, and then confirms the winner on deals that it has not seen: python examples/tune.py"""

import argparse

import optuna

import cardlab

DEFAULT, RIVAL = "ismcts:iterations=100", "counter"
TUNING_SEED, FRESH_SEED = 1, 2


def candidate(trial: optuna.trial.BaseTrial) -> str:
    exploration = trial.suggest_float("exploration", 0.5, 50.0, log=True)
    rollout = trial.suggest_categorical("rollout", ["random", "greedy"])
    return f"{DEFAULT},exploration={exploration:.3f},rollout={rollout}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--hands", type=int, default=1000, help="for each trial; the confirmation has five times that")
    arguments = parser.parse_args()

    def margin(trial: optuna.Trial) -> float:
        # Every trial has the same deals, from both seats, so the cards favour none of them.
        run = cardlab.tournament("pishti", [candidate(trial)], against=[RIVAL], hands=arguments.hands, seed=TUNING_SEED)
        return float(run.summary["margin"].iloc[0])

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    study.optimize(margin, n_trials=arguments.trials)
    winner = candidate(study.best_trial)
    print(f"{winner} had a margin of {study.best_value:+.2f} while tuning.\n")

    # The best of many trials was partly the luckiest, so only a fresh seed gives a figure to report.
    agents = {"tuned": winner, "default": DEFAULT}
    print(cardlab.tournament("pishti", agents, against=[RIVAL], hands=5 * arguments.hands, seed=FRESH_SEED))


if __name__ == "__main__":
    main()
