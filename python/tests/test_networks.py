"""What needs PyTorch: a user's network as an agent, Stable-Baselines3 and the example of self-play."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import cardlab

torch = pytest.importorskip("torch")
nn, functional = torch.nn, torch.nn.functional
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "self_play.py"


class Model(nn.Module):  # type: ignore[misc, name-defined]
    """`run` gets the model, and so its parts."""

    def __init__(self, run: Callable[..., Any], **parts: object) -> None:
        super().__init__()
        self.run = run
        for name, part in parts.items():
            setattr(self, name, part)

    def forward(self, observations: Any, masks: Any) -> Any:  # noqa: ANN401
        return self.run(self, observations, masks)


def plain(size: int, actions: int) -> Any:  # noqa: ANN401
    norm = nn.BatchNorm1d(20)
    norm(torch.randn(9, 20) * 3 + 1)
    middle = [nn.ReLU(inplace=True), nn.Dropout(), nn.Linear(20, 20), norm, nn.LeakyReLU(0.2), nn.ELU(), nn.Tanh()]
    return nn.Sequential(nn.Flatten(), nn.Linear(size, 20), *middle, nn.Linear(20, actions), nn.Softmax(dim=1))


def residual(size: int, actions: int) -> Model:
    def run(self: Model, observations: Any, masks: Any) -> Any:  # noqa: ANN401
        hidden = self.first(observations.float() / 4 - 0.1)
        hidden += self.block(hidden)
        gate, values = hidden.chunk(2, dim=-1)
        hidden = torch.cat([functional.silu(gate) * values, 1 - values.sigmoid(), -observations[:, :4]], dim=1)
        return self.last(hidden).masked_fill(~masks, -torch.inf).log_softmax(-1), hidden.sum(dim=1).exp()

    block = nn.Sequential(nn.LayerNorm(20), nn.Linear(20, 20), nn.GELU(), nn.RMSNorm(20), nn.GELU("tanh"))
    return Model(run, first=nn.Linear(size, 20), block=block, last=nn.Linear(24, actions))


def by_rank(size: int, actions: int) -> Model:
    def run(self: Model, observations: Any, masks: Any) -> Any:  # noqa: ANN401
        ranks = observations[:, :26].view(len(observations), 2, 13).transpose(1, 2)
        hidden = (self.rank(ranks) + (observations @ self.whole)[:, None] - self.offsets).relu()
        return torch.where(masks, hidden.flatten(1)[:, torch.arange(actions) * 7 % 52], -1e9)

    parameters = {"whole": nn.Parameter(torch.randn(size, 4) / 9), "offsets": nn.Parameter(torch.randn(13, 4))}
    return Model(run, rank=nn.Linear(2, 4), **parameters)


def saved(build: Callable[[int, int], Any], game: str, folder: Path) -> tuple[Any, str]:
    torch.manual_seed(1)
    layout = cardlab.encoding(game)
    model = build(layout.size, len(layout.actions))
    cardlab.save_network(model, folder / "Mine-1.safetensors", game=game)
    return model, f"network:weights={folder / 'Mine-1.safetensors'}"


def as_policy(model: Any) -> cardlab.Policy:  # noqa: ANN401
    def chances(observations: Any, masks: Any) -> Any:  # noqa: ANN401
        inputs, legal = torch.from_numpy(observations).float(), torch.from_numpy(masks)
        output = model.eval()(inputs, legal) if isinstance(model, Model) else model.eval()(inputs).log()
        return (output[0] if isinstance(output, tuple) else output).masked_fill(~legal, -torch.inf).softmax(dim=1)

    return cardlab.Policy(chances)


@pytest.mark.parametrize("game", ["pishti", "pits"])
@pytest.mark.parametrize("build", [plain, residual, by_rank])
def test_a_saved_network_has_pytorchs_probabilities(build: Callable[..., Any], game: str, tmp_path: Path) -> None:
    model, agent = saved(build, game, tmp_path)
    assert model.training
    env = cardlab.VectorEnv(game, 8, seed=9, teacher=agent, unit="game")
    step = env.reset()
    for _ in range(30):
        expected = as_policy(model)(step.observations, step.masks)
        assert np.abs(env.chances() - expected).max() < 1e-5
        step = env.step(expected.argmax(axis=1))


def test_it_plays_the_games_of_its_policy_in_every_role(tmp_path: Path) -> None:
    model, agent = saved(residual, "pits", tmp_path)
    agents: dict[str, cardlab.AgentLike] = {"native": agent, "python": as_policy(model)}
    points = cardlab.tournament("pits", agents, against="greedy", hands=50).summary.set_index("agent")["points"]
    assert points["native"] == points["python"] > 0

    envs = [cardlab.VectorEnv("pits", 9, opponent=opponent, threads=2) for opponent in (agent, as_policy(model))]
    assert np.array_equal(envs[0].reset().observations, envs[1].reset().observations)

    position = cardlab.Match("pits").position()
    chances = cardlab.agent(agent).chances(position) or {}
    best = max(chances, key=chances.__getitem__)
    assert cardlab.agent(agent).rate(position)[0].move == best
    assert cardlab.agent(f"{agent},temperature=0").chances(position) == {best: 1.0}
    assert cardlab.agent(f"mc:rollouts=2,rollout={agent}").choose(position) in position.legal_moves()
    with pytest.raises(ValueError, match="is for pits, not pishti"):
        cardlab.tournament("pishti", [agent, "random"], hands=2)
    with pytest.raises(ValueError, match="plays as `network:weights=FILE`"):
        cardlab.agent(agent.replace("network", "learned", 1))


@pytest.mark.parametrize(
    ("run", "why"),
    [
        (lambda self, x, _: self.last(self.memory(x[:, None])[0][:, 0]), "`lstm` in LSTM 'memory'"),
        (lambda self, x, _: self.last(x[:, :9].cumsum(1)), "`cumsum` in Model"),
        (lambda self, x, _: self.last(x[:, :9].flip(0)), "across the rows"),
        (lambda self, x, _: self.last(x[:, :9].softmax(1)), "`softmax` in Model, but as the last"),
        (lambda self, x, _: self.last(x[:, :9] if x.sum() > 0 else x[:, 1:10]), "`__bool__`"),
        (lambda self, x, masks: self.last(torch.cat([x[:, :8], masks[:, :1]], 1)), "on the masks"),
        (lambda self, x, _: self.last(x[:, :9]) + torch.rand(15), "would differ"),
        (lambda self, x, _: self.last(x[:, :9]) * torch.inf, "finite"),
        (lambda self, x, _: x, "a logit for each action"),
    ],
)
def test_what_cannot_run_is_refused_by_name(run: Callable[..., Any], why: str, tmp_path: Path) -> None:
    model = Model(run, memory=nn.LSTM(261, 9, batch_first=True), last=nn.Linear(9, 15))
    with pytest.raises(ValueError, match=why):
        cardlab.save_network(model, tmp_path / "mine.safetensors", game="pishti")
    assert not list(tmp_path.iterdir())


def test_only_a_saved_network_is_replaced(tmp_path: Path) -> None:
    saved(plain, "pishti", tmp_path)
    model, _ = saved(by_rank, "pishti", tmp_path)
    torch.save(model.state_dict(), tmp_path / "model.pt")
    with pytest.raises(FileExistsError):
        cardlab.save_network(model, tmp_path / "model.pt", game="pishti")


def test_edited_weights_play_and_are_known_by_their_hash(tmp_path: Path) -> None:
    from safetensors import safe_open
    from safetensors.torch import load_file, save_file

    saved(residual, "pits", tmp_path)
    command = ["train", "pits", "--imitate", "run/log.jsonl", "--percent", "1", "--out", "learned.safetensors"]
    cardlab.tournament("pits", ["greedy"], self_play=True, hands=20, log=True, out=tmp_path / "run")
    subprocess.run([sys.executable, "-m", "cardlab", *command], cwd=tmp_path, check=True)
    position, edited = cardlab.Match("pits").position(), tmp_path / "edited.safetensors"
    for name, file, last in [("network", "Mine-1", "last.weight"), ("learned", "learned", "policy.output.weight")]:
        path = tmp_path / f"{file}.safetensors"
        tensors, before = load_file(path), cardlab.agent(f"{name}:weights={path}").chances(position)
        with safe_open(path, "pt") as opened:
            metadata = opened.metadata()
        hashes = set()
        for kept, kind in [(metadata, torch.float64), (None, torch.float16), (None, torch.bfloat16)]:
            save_file(tensors | {last: tensors[last].to(kind)}, edited, kept)
            assert cardlab.agent(f"{name}:weights={edited}").chances(position) == pytest.approx(before, abs=0.01)
            save_file(tensors | {last: -tensors[last].to(kind)}, edited, kept)
            assert cardlab.agent(f"{name}:weights={edited}").chances(position) != pytest.approx(before, abs=1e-4)
            out = tmp_path / f"{name}-{kind}"
            cardlab.tournament("pits", f"{name}:weights={edited}", against="random", hands=5, out=out)
            hashes.add(json.loads((out / "manifest.json").read_text())["experiment"]["agents"][0]["uses"]["weights"])
        assert len(hashes) == 3


def test_a_policy_may_answer_in_bfloat16() -> None:
    agents = {"half": cardlab.Policy(lambda _, masks: torch.from_numpy(masks).bfloat16())}
    agents["full"] = cardlab.Policy(lambda _, masks: masks)
    points = cardlab.tournament("pishti", agents, against="greedy", hands=20).summary.set_index("agent")["points"]
    assert points["half"] == points["full"]


@pytest.mark.filterwarnings("error::UserWarning")
def test_stable_baselines_trains() -> None:
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.env_util import make_vec_env

    envs = make_vec_env("cardlab/Pishti-v0", n_envs=2, seed=1)
    model = MaskablePPO("MlpPolicy", envs, n_steps=64, n_epochs=1, seed=1).learn(128)
    assert [episode["l"] for episode in model.ep_info_buffer or []] == [24] * 4
    assert np.ndim(envs.render()) == 3


@pytest.mark.parametrize("game", ["pishti", "pits"])
def test_the_example_trains_and_its_network_plays(game: str, tmp_path: Path) -> None:
    command = [sys.executable, str(EXAMPLE), "--game", game, "--updates", "1", "--games", "16", "--hands", "5"]
    printed = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout
    assert "margin" in printed
    assert cardlab.agent(f"network:weights={tmp_path / game}.safetensors").chances(cardlab.Match(game).position())
