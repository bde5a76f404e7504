"""Learns a game from nothing by self-play, and then enters a tournament: python examples/self_play.py [--game pits]

The method is PPO, on a GPU if there is one. One network plays every seat, and never meets the agent that it is measured
against. Its critic sees every hand. The result is a file, which plays anywhere as network:weights=FILE.
"""

import argparse
import time
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

import cardlab


@dataclass
class Recipe:
    rival: str
    updates: int
    inputs: str  # The fields of the observation that the networks read.
    by_rank: str  # Those that the actor reads again for each rank.
    scale: float  # The size of a usual reward.
    smoothing: float  # The lambda of TD(lambda).


PISHTI = "hand unseen top lone pile_cards pile_points taken_cards face_down sweeps rounds_left held place"
PITS = "hand unseen counts places beat_width beat_length beat_top beat_by passed"
RECIPES = {
    "pishti": Recipe("counter", 300, PISHTI, "hand unseen top unmatched", 5.0, 0.6),
    "pishti-teams": Recipe("counter", 300, PISHTI, "hand unseen top unmatched", 5.0, 0.6),
    "pits": Recipe("greedy", 100, PITS, "hand unseen", 1.0, 0.8),
}
STEPS, MINIBATCHES = 32, 32
LEARNING_RATE, CLIP, ENTROPY = 3e-3, 0.2, 0.02
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def entries(encoding: cardlab.Encoding, fields: str) -> Tensor:
    return torch.cat([torch.arange(encoding.state_size)[encoding.state_fields[name]] for name in fields.split()])


class Actor(nn.Module):  # type: ignore[misc, unused-ignore]
    """Scores every rank with the same weights, so what it learns about one holds for all."""

    def __init__(self, encoding: cardlab.Encoding, recipe: Recipe, width: int = 48) -> None:
        super().__init__()
        # An action is its top rank and a shape, such as a pair with a wild card.
        features = encoding.action_features
        traits = np.column_stack([features[name] for name in features if name not in ("ranks", "top")])
        shapes, shape_of = np.unique(traits, axis=0, return_inverse=True)
        ranks = features["ranks"].shape[1]
        starts = [encoding.fields[name].start for name in recipe.by_rank.split()]
        self.register_buffer("inputs", entries(encoding, recipe.inputs))
        self.register_buffer("by_rank", (torch.arange(ranks)[:, None] + torch.tensor(starts)).flatten())
        self.register_buffer("actions", torch.tensor(features["top"].astype(int) * len(shapes) + shape_of.ravel()))

        self.read_position = nn.Linear(len(entries(encoding, recipe.inputs)), width)
        self.read_rank = nn.Linear(len(starts), width, bias=False)
        self.ranks = nn.Parameter(torch.randn(ranks, width) / 8)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(width, 32), nn.ReLU(), nn.Linear(32, len(shapes)))

    def forward(self, observations: Tensor, masks: Tensor) -> Tensor:
        """Each action's log probability."""
        position = self.read_position(observations.index_select(1, self.inputs).float())
        by_rank = observations.index_select(1, self.by_rank).float().view(len(masks), len(self.ranks), -1)
        scores = self.score(self.read_rank(by_rank) + self.ranks + position[:, None]).flatten(1)
        return scores.index_select(1, self.actions).masked_fill(~masks, -1e9).log_softmax(dim=1)


class Critic(nn.Module):  # type: ignore[misc, unused-ignore]
    """What a state is worth to the seat to move."""

    def __init__(self, encoding: cardlab.Encoding, recipe: Recipe, width: int = 64) -> None:
        super().__init__()
        inputs = entries(encoding, f"{recipe.inputs} hands")
        self.register_buffer("inputs", inputs)
        self.value = nn.Sequential(nn.Linear(len(inputs), width), nn.ReLU(), nn.Linear(width, 1))
        self.taken, self.scale = encoding.fields.get("taken_points", slice(0)), recipe.scale

    def forward(self, states: Tensor) -> Tensor:
        # The points that have been taken are sure, so it has only the rest to learn.
        ours, theirs = states[:, self.taken].tensor_split(2, dim=1)
        lead = (ours.sum(dim=1) - theirs.sum(dim=1)) / self.scale
        return lead + self.value(states.index_select(1, self.inputs).float())[:, 0]


def td_returns(seats: Tensor, rewards: Tensor, done: Tensor, values: Tensor, smoothing: float) -> Tensor:
    """What each move led to for the seat that made it, which looks ahead from one of its own turns to the next."""
    returns, games = torch.empty_like(values), torch.arange(values.shape[1], device=DEVICE)
    ahead = torch.full_like(rewards[0], torch.nan)
    for turn in reversed(range(STEPS)):
        ahead = ahead.masked_fill(done[turn + 1, :, None], 0) + rewards[turn + 1]
        own = ahead[games, seats[turn]]
        # Nothing is known yet of what a seat's last move led to.
        returns[turn] = torch.where(own.isnan(), values[turn], own)
        ahead[games, seats[turn]] = values[turn] + smoothing * (returns[turn] - values[turn])
    return returns


def train(game: str, recipe: Recipe, games: int, seed: int) -> Actor:
    torch.manual_seed(seed)
    env = cardlab.VectorEnv(game, games, seed=seed, skip_forced=True, end_early=True, states=True)
    actor, critic = Actor(env.encoding, recipe), Critic(env.encoding, recipe)
    optimizer = torch.optim.Adam(nn.ModuleList([actor, critic]).to(DEVICE).parameters(), fused=True)

    # Each step writes straight into its row of these. A state begins with the observation.
    first, names = env.reset(), ["states", "masks", "seats", "rewards", "done"]
    record = {name: torch.from_numpy(np.stack([getattr(first, name)] * (STEPS + 1))) for name in names}
    for update in range(recipe.updates):
        left = 1 - update / recipe.updates
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * left

        # Play.
        notes = []
        for rows in record.values():
            rows[0] = rows[STEPS]
        with torch.no_grad():
            for turn in range(STEPS):
                states, masks = record["states"][turn].to(DEVICE), record["masks"][turn].to(DEVICE)
                log_chances = actor(states[:, : env.encoding.size], masks)
                totals = log_chances.exp().cumsum(dim=1)
                action = torch.searchsorted(totals, totals[:, -1:] * (1 - torch.rand(games, 1, device=DEVICE)))
                # The games move on while the critic works.
                env.send(action[:, 0], out={name: rows[turn + 1] for name, rows in record.items()})
                notes.append((action, log_chances.gather(1, action)[:, 0], critic(states)))
                env.recv()
        actions, old_log_chances, values = (torch.cat(column) for column in zip(*notes, strict=True))
        states, masks, seats, rewards, done = (record[name].to(DEVICE) for name in names)
        returns = td_returns(seats, rewards / recipe.scale, done, values.view(STEPS, games), recipe.smoothing).flatten()
        advantages = (returns - values) / (returns - values).std()

        # Learn.
        for batch in torch.randperm(len(returns), device=DEVICE).chunk(MINIBATCHES):
            seen, legal = states.flatten(0, 1).index_select(0, batch), masks.flatten(0, 1).index_select(0, batch)
            log_chances = actor(seen[:, : env.encoding.size], legal)
            ratio = (log_chances.gather(1, actions[batch])[:, 0] - old_log_chances[batch]).exp()
            gain = torch.minimum(ratio * advantages[batch], ratio.clamp(1 - CLIP, 1 + CLIP) * advantages[batch])
            entropy = -(log_chances.exp() * log_chances).sum(dim=1)
            loss = (critic(seen) - returns[batch]) ** 2 - gain - ENTROPY * left * entropy
            optimizer.zero_grad()
            loss.mean().backward()
            optimizer.step()
        if (update + 1) % 20 == 0:
            moves = (update + 1) * STEPS * games
            print(f"{moves:>12,} moves, {time.process_time():4.0f} s of CPU, entropy {entropy.mean():.2f}", flush=True)
    return actor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=RECIPES, default="pishti")
    parser.add_argument("--games", type=int, default=2048, help="how many to play at once")
    parser.add_argument("--updates", type=int, help=f"how many times to play {STEPS} moves in each, and learn")
    parser.add_argument("--hands", type=int, default=50_000, help="the size of the tournament")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", help="the network's file, by default GAME.safetensors")
    arguments = parser.parse_args()
    game, recipe = arguments.game, RECIPES[arguments.game]
    recipe.updates = arguments.updates or recipe.updates

    torch.set_num_threads(1)  # The networks are too small to gain from more.
    path = arguments.out or f"{game}.safetensors"
    cardlab.save_network(train(game, recipe, arguments.games, arguments.seed), path, game=game)
    agent = f"self_play=network:weights={path},temperature=0"
    print(cardlab.tournament(game, agent, against=recipe.rival, hands=arguments.hands, seed=arguments.seed + 1))
    print(f"Wrote {path}, after {time.process_time():.0f} s of CPU in all")


if __name__ == "__main__":
    main()
