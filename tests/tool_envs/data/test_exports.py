import json
from dataclasses import replace

import pytest

from tests.support.cafe import CafeEnv
from tests.support.lockers import LockerEnv, LockerTools
from tests.support.replay import calls_in, names_shown, replayed
from tool_envs import evaluate, make_dataset, read_episodes
from tool_envs.data import dpo_rows, grpo_rows, sft_rows, to_dataset, write_rows
from tool_envs.errors import UsageError

EXPORTS = [sft_rows, dpo_rows, grpo_rows]


def test_sft_keeps_one_of_each_good_try(tried):
    rows = list(sft_rows(tried, env=CafeEnv))
    assert [row["seed"] for row in rows] == [1, 2, 3, 4, 6, 7]
    assert all(replayed(row, CafeEnv).grade.score == row["score"] == 1 for row in rows)
    assert len(list(sft_rows(tried / "episodes.jsonl", min_score=0))) == 6 + 7


def test_dpo_pairs_the_replies_at_which_two_tries_part_and_no_tool_result(tried):
    rows = list(dpo_rows(tried, env=CafeEnv))
    assert [row["seed"] for row in rows] == [1, 2, 3, 6, 7]
    for row in rows:
        assert [message["role"] for message in row["prompt"]] == ["system", "user", "assistant", "tool"]
        assert row["rejected"] == [{"role": "assistant", "content": "I give up."}]
        (chosen,) = row["chosen"]
        assert chosen["tool_calls"][0]["function"]["name"] == "cancel"
        assert (row["score_chosen"], row["score_rejected"]) == (1, 0)
        (best,) = (each for each in sft_rows(tried) if each["seed"] == row["seed"])
        assert best["messages"][:5] == [*row["prompt"], chosen]


def test_dpo_pairs_two_policies_but_never_tries_that_were_prompted_differently(tmp_path):
    options = {"episodes": 1, "split": "train"}
    evaluate("reference", LockerTools, out=tmp_path / "a", **options)
    evaluate("idle", LockerTools, out=tmp_path / "b", **options)
    evaluate("idle", LockerTools, out=tmp_path / "c", system_prompt="Rest.", **options)
    assert len(list(dpo_rows([tmp_path / "a", tmp_path / "b"]))) == 2
    with pytest.raises(UsageError, match="more --trials"):
        next(dpo_rows([tmp_path / "a", tmp_path / "c"]))


def test_dpo_rejects_the_harmful_try_among_those_that_score_0(tmp_path):
    def vandal(messages, schemas):
        call = {"type": "function", "function": {"name": "open_locker", "arguments": {"number": 99}}}
        return "Done." if messages[-1]["role"] == "tool" else {"role": "assistant", "tool_calls": [call]}

    folders = [tmp_path / name for name in "abc"]
    for policy, folder in zip(("reference", "idle", vandal), folders, strict=True):
        evaluate(policy, LockerTools, tasks=["collect"], episodes=1, split="train", out=folder)
    (row,) = dpo_rows(folders)
    assert calls_in({"messages": row["rejected"]})[0]["name"] == "open_locker"


def test_rows_are_those_of_make_dataset_within_the_pass_rate(tried):
    rows = list(grpo_rows(tried, env=CafeEnv, pass_rate=(0.25, 0.5)))
    assert [row.pop("pass_rate") for row in rows] == [0.25, 0.5, 0.25, 0.5]
    assert rows == list(make_dataset(CafeEnv, 8, tasks=["cancel"]).select([1, 2, 6, 7]))
    with pytest.raises(UsageError, match="of 8, 2 never succeed and 1 always do"):
        next(grpo_rows(tried, pass_rate=(0.8, 0.9)))


def test_rows_keep_the_system_prompt_of_their_evaluation(tmp_path):
    evaluate("idle", LockerTools, episodes=1, split="train", system_prompt="Rest.", out=tmp_path)
    assert {row["prompt"][0]["content"] for row in grpo_rows(tmp_path, pass_rate=(0, 1))} == {"Rest."}


def test_evaluate_plays_the_episodes_of_a_dataset_or_a_file_and_resumes_only_on_the_same(tried, tmp_path):
    rows = list(grpo_rows(tried, env=CafeEnv))
    write_rows(rows, tmp_path / "rows.parquet")
    out = tmp_path / "evaluation"
    summary = evaluate("reference", CafeEnv, episodes=to_dataset(rows * 2), trials=2, out=out)
    assert summary.mean_score == 1
    assert [(each.seed, each.split) for each in read_episodes(out)][::2] == [
        (r["seed"], "train") for r in rows
    ]
    again = evaluate("reference", episodes=tmp_path / "rows.parquet", trials=2, out=out, resume=True)
    assert again == summary
    with pytest.raises(UsageError, match="Cannot resume"):
        evaluate("reference", episodes=rows[1:], trials=2, out=out, resume=True)


@pytest.mark.parametrize(
    ("change", "options", "problem"),
    [
        ({"seed": None}, {}, "Row 1 of the dataset has no column 'seed'"),
        ({"task": "juggle"}, {}, "Row 1 of the dataset: Unknown task"),
        ({"environment": "nowhere"}, {}, "nowhere"),
        ({"head_start": 1}, {}, "head_start"),
        ({}, {"split": "transfer"}, "leave out split"),
    ],
)
def test_rows_that_cannot_be_evaluated_are_refused(change, options, problem):
    with pytest.raises(UsageError, match=problem):
        evaluate("idle", episodes=[make_dataset(LockerTools, 1)[0] | change], **options)


def test_rows_show_the_tools_that_the_policy_saw_and_calls_that_any_template_takes(tmp_path):
    def policy(messages, tools):
        call = {"id": "1", "function": {"name": "open_locker", "arguments": "{broken"}}
        return {"role": "assistant", "tool_calls": [call], "thinking_blocks": ["signed"]}

    tools = LockerTools.configure(tasks=["collect"])
    evaluate(policy, tools, episodes=1, split="train", out=tmp_path)
    (row,) = sft_rows(tmp_path, min_score=0)
    assert names_shown(row) == ["find_parcel", "open_locker"]
    assert calls_in(row)[0] == {"name": "open_locker", "arguments": {}}
    assert "signed" not in json.dumps(row)


class _HeldOutEnv(LockerEnv):
    simulator = replace(LockerEnv.simulator, name="held_out_lockers")
    held_out = True


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize(
    ("env", "split", "name"),
    [(LockerEnv, "test", "test"), (LockerEnv, "transfer", "transfer"), (_HeldOutEnv, "train", "held_out")],
)
def test_what_is_meant_for_testing_is_exported_only_by_name(export, env, split, name, tried, tmp_path):
    folders = [tmp_path / policy for policy in ("reference", "idle")]
    for folder in folders:
        evaluate(folder.name, env, episodes=1, split=split, out=folder)
    others = {"test", "transfer", "held_out"} - {name}
    with pytest.raises(UsageError, match=f"All 4 episodes .* --allow {name}"):
        next(export(folders, allow=others))
    with pytest.warns(UserWarning, match="Left out: 4 episodes"):
        assert list(export([*folders, tried])) == list(export(tried))
    assert len(list(export(folders, allow=[name]))) == 2


@pytest.mark.parametrize("change", [{"revision": 7}, {"digest": "edited"}])
def test_episodes_of_another_version_are_refused(change, tried, tmp_path):
    first = json.loads((tried / "episodes.jsonl").read_text().partition("\n")[0])
    (tmp_path / "old.jsonl").write_text(json.dumps(first | change))
    with pytest.raises(UsageError, match=r"played on (revision 7 of|another simulator named) cafe"):
        next(grpo_rows(tmp_path / "old.jsonl"))
