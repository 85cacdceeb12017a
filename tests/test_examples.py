"""Each short example runs, and does what it says."""

import ast
import inspect
import json
import re
import runpy
from pathlib import Path

import pytest
from trl import GRPOConfig, GRPOTrainer

from examples import shop, support_desk
from orgos_env import reference_actions
from orgos_env.audit import audit
from orgos_env.domains import domain_env
from tool_envs import make_dataset
from tool_envs.data.demos import demonstrations
from tool_envs.training import tiny

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(name, run_name=None):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name=run_name)


def tiny_model(*texts):
    """An untrained model. Its tokenizer also learns the texts, which keeps prompts short."""
    demos = [demo["messages"] for demo in demonstrations("orgos", 8, tasks=["ticket_triage", "bug_fix"])]
    for part in tiny.build(demos + [[{"role": "user", "content": text}] for text in texts]):
        part.save_pretrained("model")
    return "model"


def test_every_example_has_a_test():
    assert all(f"test_{path.stem}" in globals() for path in EXAMPLES.glob("*.py"))


def test_step_in_a_test():
    tests = [test for name, test in run("step_in_a_test").items() if name.startswith("test_")]
    assert tests
    for test in tests:
        test()


def test_reshaped_reward(capsys):
    run("reshaped_reward", "__main__")
    score, careful, harm_averse, success = map(float, re.findall(r": (\S+)", capsys.readouterr().out))
    assert 0 < score < 1
    assert (careful, harm_averse, success) == pytest.approx((score - 0.05, score, 0), abs=1e-3)


def test_score_your_agent(capsys):
    example = run("score_your_agent", "__main__")
    assert example["summary"].episodes == 50
    assert 0 < example["summary"].mean_score < 1
    assert "mean score" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")
def test_grpo_by_hand():
    trainer = run("grpo_by_hand")["main"](tiny_model(), steps=1)
    assert trainer.state.global_step == 1
    assert "episodes/success_rate" in trainer.state.log_history[-1]


def test_single_turn_grpo():
    example = run("single_turn_grpo")
    env = example["ENVS"][0]
    action = reference_actions(env)[len(env.episode.trace)]
    right = json.dumps({"operation": action.operation, "args": action.arguments()})
    replies = [[{"content": text}] for text in (f"```json\n{right}\n```", "No idea.", right)]
    first, wrong, again = example["gain"](replies, [0, 0, 0])
    assert first == again > wrong == 0

    trainer = example["main"](tiny_model(*example["PROMPTS"][:2]), steps=1)
    assert trainer.state.global_step == 1
    assert "rewards/gain/mean" in trainer.state.log_history[-1]


@pytest.mark.filterwarnings("ignore:You are using 'environment_factory'")
def test_shop():
    source = (EXAMPLES / "shop.py").read_text(encoding="utf-8")
    tools = sum(inspect.getsource(tool).count("\n") for tool in (shop.find_orders, shop.refund))
    assert source.count("\n") - tools <= 30
    assert not any(isinstance(node, ast.ClassDef) for node in ast.walk(ast.parse(source)))

    report = audit(shop.ShopEnv, episodes=4, strict=True)
    assert report.passed, report

    model, tokenizer = tiny.build([demo["messages"] for demo in demonstrations(shop.ShopTools, 4)])
    sizes = {"num_generations": 2, "per_device_train_batch_size": 2, "max_completion_length": 16}
    trainer = GRPOTrainer(
        model=model,
        processing_class=tokenizer,
        train_dataset=make_dataset(shop.ShopTools, 2),
        environment_factory=shop.ShopTools,
        args=GRPOConfig("run", max_steps=1, use_cpu=True, bf16=False, save_strategy="no", **sizes),
    )
    trainer.train()
    assert trainer.state.global_step == 1
    assert [tool.__name__ for tool in trainer.tools] == ["find_orders", "refund"]


@pytest.mark.parametrize("env_class", [support_desk.DeskEnv, support_desk.DeskChatEnv])
def test_support_desk(env_class):
    report = audit(env_class, episodes=4, seed=2, strict=True)
    assert (report.passed, report.warnings) == (True, []), report


@pytest.mark.parametrize("chat", [False, True])
def test_rental(chat):
    env_class = domain_env(EXAMPLES / "rental" / "rental.toml", chat=chat)
    report = audit(env_class, difficulties="hard", episodes=1)
    assert report.passed, report
