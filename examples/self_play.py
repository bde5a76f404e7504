"""Learns a game from nothing by self-play, and then enters a tournament: python examples/self_play.py [--game pits]

The method is PPO. One network plays every seat, and never meets the agent that it is measured against.
"""

import argparse
import time
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import cardlab


@dataclass
class Recipe:
    rival: str
    updates: int
    inputs: str  # The fields of the observation that the network reads.
    by_rank: str  # Those that it reads again for each action, at the rank played.
    scale: float  # The size of a usual reward.
    smoothing: float  # The lambda of TD(lambda).


PISHTI = "hand unseen top lone pile_cards pile_points taken_cards face_down sweeps rounds_left held place"
PITS = "hand unseen counts places beat_width beat_length beat_top beat_by passed"
RECIPES = {
    "pishti": Recipe("counter", 300, PISHTI, "hand unseen top unmatched", 5.0, 0.6),
    "pishti-teams": Recipe("counter", 300, PISHTI, "hand unseen top unmatched", 5.0, 0.6),
    "pits": Recipe("greedy", 100, PITS, "hand unseen", 1.0, 0.8),
}
GAMES, STEPS, MINIBATCH = 2048, 32, 2048
LEARNING_RATE, CLIP, ENTROPY = 3e-3, 0.2, 0.02
RANKS = "3456789TJQKA2X"


class Network(nn.Module):  # type: ignore[misc, unused-ignore]
    """Scores each legal action with the same weights, so what it learns about one rank holds for all."""

    def __init__(self, encoding: cardlab.Encoding, recipe: Recipe, width: int = 64) -> None:
        super().__init__()
        fields, entries = encoding.fields, np.arange(encoding.size)
        self.inputs = np.concatenate([entries[fields[name]] for name in recipe.inputs.split()])

        # An action's name has the ranks that it plays, as in "7", "Td" or "8899TT wild".
        played = [name.split()[0] for name in encoding.actions]
        ranks = np.array([[cards.count(rank) for rank in RANKS] for cards in played])
        marks = [[mark in name for mark in ("2c", "Td", "pass", "suited", "wild")] for name in encoding.actions]
        self.traits = torch.tensor(np.hstack([ranks, marks]), dtype=torch.float32)
        self.by_rank = ranks.argmax(axis=1)[:, None] + [fields[name].start for name in recipe.by_rank.split()]

        # The points that have been taken are sure, so the critic has only the rest to learn.
        self.lead = torch.zeros(encoding.size)
        if "taken_points" in fields:
            self.lead[fields["taken_points"]] = torch.tensor([1.0, -1.0]).repeat_interleave(16) / recipe.scale

        self.read_position = nn.Linear(len(self.inputs), width)
        self.read_action = nn.Linear(self.traits.shape[1], width, bias=False)
        self.read_rank = nn.Linear(self.by_rank.shape[1], width, bias=False)
        self.actor = nn.Sequential(nn.ReLU(), nn.Linear(width, 32), nn.ReLU(), nn.Linear(32, 1))
        self.critic = nn.Sequential(nn.Linear(len(self.inputs), width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> tuple[Tensor, Tensor, Tensor]:
        """Each row's legal actions, packed to the left; their log chances; and the row's value."""
        rows, actions = np.divmod(np.flatnonzero(masks), masks.shape[1])
        inputs = torch.from_numpy(observations.take(self.inputs, axis=1)).float()
        at_rank = torch.from_numpy(observations[rows[:, None], self.by_rank[actions]]).float()
        hidden = self.read_position(inputs).index_select(0, torch.from_numpy(rows))
        scores = self.actor(hidden + self.read_action(self.traits[actions]) + self.read_rank(at_rank))

        counts = np.bincount(rows)
        places = np.arange(len(rows)) - (counts.cumsum() - counts)[rows]
        menu = torch.zeros(len(masks), counts.max(), dtype=torch.int64)
        logits = torch.full(menu.shape, -1e9)
        menu[rows, places], logits[rows, places] = torch.from_numpy(actions), scores[:, 0]
        values = self.critic(inputs)[:, 0] + torch.from_numpy(observations).float() @ self.lead
        return menu, logits.log_softmax(dim=1), values


def td_returns(steps: list[cardlab.Step], values: NDArray[np.float32], recipe: Recipe) -> NDArray[np.float32]:
    """What each move led to for the seat that made it, which looks ahead from one of its own turns to the next."""
    returns, games = np.empty_like(values), np.arange(GAMES)
    ahead = np.full_like(steps[0].rewards, np.nan)
    for turn in reversed(range(STEPS)):
        ahead[steps[turn + 1].done] = 0
        ahead += steps[turn + 1].rewards / recipe.scale
        own = ahead[games, steps[turn].seats]
        # Nothing is known yet of what a seat's last move led to.
        returns[turn] = np.where(np.isnan(own), values[turn], own)
        ahead[games, steps[turn].seats] = values[turn] + recipe.smoothing * (returns[turn] - values[turn])
    return returns


def train(game: str, recipe: Recipe, seed: int) -> Network:
    torch.manual_seed(seed)
    env = cardlab.VectorEnv(game, GAMES, seed=seed, skip_forced=True)
    network = Network(env.encoding, recipe)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    steps = [env.reset()]
    for update in range(recipe.updates):
        left = 1 - update / recipe.updates
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * left

        # Play.
        steps, notes = steps[-1:], []
        with torch.no_grad():
            for _ in range(STEPS):
                menu, log_chances, value = network(steps[-1].observations, steps[-1].masks)
                place = (log_chances - (-torch.rand_like(log_chances).log()).log()).argmax(dim=1, keepdim=True)
                notes.append((place, log_chances.gather(1, place)[:, 0], value))
                steps.append(env.step(menu.gather(1, place)[:, 0]))
        places, old_log_chances, values = (torch.cat(column) for column in zip(*notes, strict=True))
        observations = np.concatenate([step.observations for step in steps[:-1]])
        masks = np.concatenate([step.masks for step in steps[:-1]])
        returns = torch.from_numpy(td_returns(steps, values.numpy().reshape(STEPS, GAMES), recipe)).flatten()
        advantages = (returns - values) / (returns - values).std()

        # Learn.
        for rows in torch.randperm(len(returns)).split(MINIBATCH):
            _, log_chances, value = network(observations[rows.numpy()], masks[rows.numpy()])
            ratio = (log_chances.gather(1, places[rows])[:, 0] - old_log_chances[rows]).exp()
            gain = torch.minimum(ratio * advantages[rows], ratio.clamp(1 - CLIP, 1 + CLIP) * advantages[rows])
            entropy = -(log_chances.exp() * log_chances).sum(dim=1)
            loss = (value - returns[rows]) ** 2 - gain - ENTROPY * left * entropy
            optimizer.zero_grad()
            loss.mean().backward()
            optimizer.step()
        if (update + 1) % 20 == 0:
            moves = (update + 1) * STEPS * GAMES
            print(f"{moves:>12,} moves, {time.process_time():4.0f} s of CPU, entropy {entropy.mean():.2f}", flush=True)
    return network


def as_policy(network: Network) -> cardlab.Policy:
    def likeliest(observations: NDArray[np.int8], masks: NDArray[np.bool_]) -> Tensor:
        with torch.no_grad():
            menu, log_chances, _ = network(observations, masks)
        return torch.zeros(masks.shape).scatter(1, menu.gather(1, log_chances.argmax(dim=1, keepdim=True)), 1.0)

    return cardlab.Policy(likeliest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=RECIPES, default="pishti")
    parser.add_argument("--updates", type=int, help=f"how many times to play and learn from {STEPS * GAMES:,} moves")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    recipe = RECIPES[arguments.game]
    recipe.updates = arguments.updates or recipe.updates

    torch.set_num_threads(1)  # The network is too small to gain from more.
    policy = as_policy(train(arguments.game, recipe, arguments.seed))
    # Another seed has other deals than those that it learned from.
    agents, seed = {"self_play": policy}, arguments.seed + 1
    print(cardlab.tournament(arguments.game, agents, against=[recipe.rival], hands=50_000, seed=seed))
    print(f"{time.process_time():.0f} s of CPU in all")


if __name__ == "__main__":
    main()
