"""Rows and evaluations know which simulator made them, on every path by which they are played again."""

import os
import runpy
import subprocess
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import pytest

from orgos_env.core.identity import identity_of
from orgos_env.domains import DIFFICULTIES, domain_env, starter
from tool_envs import evaluate, factory, make_dataset, read_episodes
from tool_envs.cli import main
from tool_envs.data import grpo_rows, read_rows, sft_rows, write_rows
from tool_envs.errors import UsageError
from tool_envs.rows import episodes_of
from tool_envs.statistics import compare
from tool_envs.tools import simulator_of
from tool_envs.training.folder import RunFolder
from tool_envs.training.given import read_prompts
from tool_envs.training.recipe import load_recipe

ROOT = Path(__file__).parents[2]
SHOP = (ROOT / "examples" / "shop.py").read_text()
EDITS = {
    "the world": ("[True, False, False, False], 4", "[True], 1"),
    "the request": ("Refund {customer}'s", "Pay back {customer}'s"),
    "a description": ("in full", "at once"),
    "a result": ('= "refunded"', '= "repaid"'),
    "the solution": ('if order["damaged"]', 'if not order["damaged"]'),
}
OTHER = "another simulator named"


@pytest.fixture
def shop(tmp_path):
    def load(old="", new=""):
        assert old in SHOP
        (path := tmp_path / "shop.py").write_text(SHOP.replace(old, new))
        return runpy.run_path(str(path))["ShopTools"]

    return load


@pytest.fixture
def domain(tmp_path):
    def write(file, name, about="a bicycle repair shop"):
        (tmp_path / file).write_text(starter(name).replace("a bicycle repair shop", about))
        return tmp_path / file

    return write


@pytest.mark.parametrize("edit", EDITS)
def test_any_edit_to_the_functions_is_another_simulator(shop, edit):
    assert identity_of(simulator_of(shop())) != identity_of(simulator_of(shop(*EDITS[edit])))


def test_comments_and_the_choice_of_tools_or_reward_make_no_other_simulator(shop):
    row = make_dataset(shop(), 1)[0]
    tools = shop("def build", "# A comment.\ndef build").configure(tools=["refund"], reward=lambda _: 0)()
    assert "Refund" in tools.reset(**row)


IDENTIFY = """
from orgos_env.core.identity import identity_of
from tests.support.businesses import clinic, helpdesk
from tool_envs.tools import simulator_of
for env in ("orgos", "trial_audit", "workload", clinic.ClinicEnv, helpdesk.HelpdeskEnv):
    print(identity_of(simulator_of(env)))
"""


def test_an_identity_is_the_same_in_every_process_though_tools_read_the_clock_and_make_ids(tmp_path):
    def identities(folder, hash_seed):
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(ROOT)}
        return subprocess.check_output([sys.executable, "-c", IDENTIFY], cwd=folder, env=env, text=True)

    assert identities(ROOT, "1") == identities(tmp_path, "2") != ""


def test_evaluations_across_an_edit_are_never_compared_resumed_or_exported(shop, tmp_path, capsys):
    a, b, edited = tmp_path / "a", tmp_path / "b", shop(*EDITS["the world"])
    evaluate("reference", shop(), episodes=2, split="train", out=a)
    evaluate("reference", edited, episodes=2, split="train", out=b)
    assert main(["compare", str(a), str(b)]) == 2
    assert "shop was edited" in capsys.readouterr().err
    with pytest.raises(UsageError, match=OTHER):
        evaluate("reference", edited, episodes=2, split="train", out=a, resume=True)
    with pytest.raises(UsageError, match=OTHER):
        list(sft_rows(a, env=edited))
    with pytest.raises(UsageError, match=OTHER):
        edited().reset(**next(grpo_rows(a, pass_rate=(0, 1))))
    with pytest.raises(UsageError, match=OTHER):
        edited().reset(**next(read_episodes(a)).model_dump())


def test_a_run_is_not_resumed_across_an_edit(shop, tmp_path):
    folder = RunFolder(tmp_path, None, print)
    folder.hold_to({"shop": shop()})
    folder.hold_to({"shop": shop()})
    with pytest.raises(UsageError, match=OTHER):
        folder.hold_to({"shop": shop(*EDITS["the world"])})


def test_rows_made_before_an_edit_are_refused_by_reset_an_evaluation_and_a_recipe(domain, tmp_path):
    write_rows(make_dataset(domain("a.toml", "edited"), 2), rows := tmp_path / "rows.jsonl")
    edited = factory(domain("a.toml", "edited", "a scooter shop"))
    with pytest.raises(UsageError, match=OTHER):
        edited().reset(**next(read_rows(rows)))
    with pytest.raises(UsageError, match=f"Row 1.*{OTHER}"):
        evaluate("idle", edited, episodes=rows)
    with pytest.raises(UsageError, match=OTHER):
        read_prompts(str(rows), load_recipe(), {"edited": edited})


def test_each_dataset_finds_its_own_of_two_files_with_one_name(domain):
    files = domain("a.toml", "twin"), domain("b.toml", "twin", "a scooter shop")
    datasets = [make_dataset(file, 1) for file in files]
    assert [episodes_of(rows)[0]["twin"] for rows in datasets] == list(map(factory, files))


def test_rows_of_a_users_hotel_never_play_the_built_in_one(domain, tmp_path):
    mine = domain("mine.toml", "hotel")
    write_rows(make_dataset(mine, 1), rows := tmp_path / "mine.jsonl")
    command = ["eval", "--policy", "reference", "--rows", str(rows)]
    fresh = [sys.executable, "-c", "import sys, tool_envs.cli as cli; sys.exit(cli.main())", *command]
    done = subprocess.run(fresh, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, f"{OTHER} hotel" in done.stderr) == (2, True)
    assert main([*command, "--env", str(mine)]) == 0
    assert episodes_of(make_dataset("hotel", 1))[0]["hotel"] is factory("hotel")


@pytest.mark.parametrize(
    ("maker", "cause"),
    [
        ("hotel:1:0", "the simulator hotel, not orgos"),
        ("orgos:0:0", "revision 0 of orgos"),
        ("7", "is not a"),
    ],
)
def test_a_refusal_says_what_made_the_row(maker, cause):
    with pytest.raises(UsageError, match=cause):
        factory("orgos")().reset(**make_dataset("orgos", 1)[0] | {"simulator": maker})


def test_a_subclasss_own_difficulties_are_part_of_it():
    def made(faults):
        levels = {"mine": replace(DIFFICULTIES["easy"], faults=faults, without=frozenset())}
        return identity_of(type("Mine", (domain_env("hotel"),), {"difficulties": levels}).simulator)

    assert made(1) == made(1) != made(2)


def test_rows_of_the_first_release_play_and_say_where_their_episodes_have_changed():
    with warnings.catch_warnings(action="error"):
        assert evaluate("reference", episodes=ROOT / "tests/samples/data/rows.jsonl").mean_score == 1
    old = make_dataset("hotel", 1).remove_columns("simulator")
    with pytest.warns(UserWarning, match="now give other episodes"):
        factory("hotel")().reset(**old[0])


def test_episodes_of_the_first_release_which_have_no_digest_are_compared_aloud(shop, tmp_path):
    evaluate("idle", shop(), episodes=2, out=tmp_path / "new")
    new = list(read_episodes(tmp_path / "new"))
    with pytest.warns(UserWarning, match="no digest"):
        assert compare([each.model_copy(update={"digest": None}) for each in new], new).episodes == 2
