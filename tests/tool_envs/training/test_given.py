"""Recipes that name files of data."""

import json

import pytest

from tests.support.families import save
from tests.support.stored import write_rows as write_lines
from tests.support.training import BRIEF, LOCKERS, lines, logged, recipe, write_recipe
from tool_envs import make_dataset
from tool_envs.chat import prompt_messages
from tool_envs.cli import main
from tool_envs.data import demo_rows, write_rows
from tool_envs.errors import UsageError
from tool_envs.training import load_recipe, pipeline, train, warm_start
from tool_envs.training.episodes import Episodes
from tool_envs.training.folder import RunFolder

pytestmark = pytest.mark.usefixtures("without_report", "small_samples")

ASKED = {"role": "user", "content": "Weigh it."}
CHAT = {"messages": [ASKED, {"role": "assistant", "content": "Light."}]}
(ROW,) = make_dataset(LOCKERS, 1)


def test_a_run_learns_a_files_demonstrations_and_plays_a_files_rows(tmp_path):
    demos, rows, out = tmp_path / "demos.parquet", tmp_path / "rows.jsonl", tmp_path / "run"
    write_rows(demo_rows(LOCKERS, 5, no_tool_share=0), demos)
    write_rows(played := make_dataset(LOCKERS, 2, difficulty="hard", seed=9), rows)
    chosen = recipe(warm_start=str(demos), dataset=str(rows), grpo=BRIEF["grpo"] | {"num_generations": 4})

    def interrupt(line):
        if line.startswith("[LESSON]"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(chosen, out, echo=interrupt)
    rows.write_text((text := rows.read_text()) * 2)
    with pytest.raises(UsageError, match=r"rows\.jsonl has changed since the run began"):
        train(chosen, out, resume=True)
    rows.write_text(text)
    train(chosen, out, resume=True)

    assert " rows=5 " in logged(out, "LESSON")[-1]
    episodes = {(line["seed"], line["difficulty"]) for line in lines(out / "rollouts.jsonl")}
    assert episodes == {(seed, "hard") for seed in played["seed"]}


def test_a_file_in_openais_format_is_learned_with_its_arguments_as_written(tmp_path):
    call = {"id": "1", "type": "function", "function": {"name": "weigh", "arguments": '{"kilos": 0.35}'}}
    messages = [
        ASKED,
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "Light."},
        {"role": "Assistant ", "content": "Light."},
    ]
    path = write_lines(tmp_path / "own.jsonl", [{"messages": messages, "tools": json.dumps([])}] * 3)
    chosen, folder = recipe(warm_start={"file": str(path), "episodes": 2}), RunFolder(tmp_path, None, print)
    run, source = pipeline.prepare(chosen, folder, pipeline.check(chosen, folder))
    trainer = warm_start.build_trainer(run, chosen.warm_start, source)
    first, _ = trainer.train_dataset["labels"]
    assert trainer.processing_class.decode([label for label in first if label != -100]) == (
        '<tool_call>{"name":"weigh","arguments":{"kilos":0.35}}</tool_call><|im_end|>Light.<|im_end|>'
    )


def prepared(tmp_path, rows):
    path = write_lines(tmp_path / "own.jsonl", rows)
    chosen, folder = recipe(warm_start=str(path)), RunFolder(tmp_path, None, print)
    run, source = pipeline.prepare(chosen, folder, pipeline.check(chosen, folder))
    return run, chosen.warm_start, source


def test_a_reply_of_weight_0_or_in_a_prompt_is_read_and_not_learned(tmp_path):
    wrong, right = ({"role": "assistant", "content": text} for text in ("Heavy.", "Light."))
    rows = [
        {"messages": [ASKED, wrong | {"weight": 0}, ASKED, right, ASKED, wrong | {"weight": 0}]},
        {"prompt": [ASKED, wrong, ASKED], "completion": [right]},
    ]
    trainer = warm_start.build_trainer(*prepared(tmp_path, rows))
    decode = trainer.processing_class.decode
    for row in trainer.train_dataset:
        assert "Heavy." in decode(row["input_ids"])
        assert decode([label for label in row["labels"] if label != -100]) == "Light.<|im_end|>"


def test_reasoning_is_refused_if_the_template_would_drop_it(tmp_path):
    thought = {"messages": [ASKED, {"role": "assistant", "content": "Light.", "reasoning": "It floats."}]}
    with pytest.raises(UsageError, match="row 2: the chat template leaves out the reasoning"):
        prepared(tmp_path, [CHAT, thought])


def test_a_recipe_trains_on_what_is_kept_for_testing_only_if_it_allows_that(tmp_path):
    path = write_lines(tmp_path / "own.jsonl", [CHAT | {"split": "transfer"}])
    assert len(Episodes(recipe(warm_start=str(path), allow="transfer")).given_demos) == 1
    with pytest.raises(UsageError, match="--allow held_out"):
        Episodes(recipe(env="gardening", tasks=None))
    assert Episodes(recipe(env="gardening", tasks=None, allow="held_out")).factories


def test_a_recipes_system_prompt_reaches_every_phase_and_every_row_of_a_simulator(tmp_path):
    system = {"role": "system", "content": "Sei knapp.\nNo: 'lists'. "}
    chosen = recipe(system_prompt=system["content"], warm_start={"tools": 1}, eval={"env": LOCKERS})
    (stored := tmp_path / "recipe.yaml").write_text(chosen.to_yaml())
    episodes = Episodes(load_recipe(stored))
    assert all(demo["messages"][0] == system for demo in episodes.demos("warm_start", 10))
    assert episodes.prompts(1)[0]["prompt"][0] == system
    assert prompt_messages(episodes.test_factories["lockers"])[0] == system

    other = {"role": "system", "content": "Theirs."}
    rows = [*demo_rows(LOCKERS, 1, other_prompt_share=0), CHAT, {"messages": [other, *CHAT["messages"]]}]
    files = {
        "warm_start": write_lines(tmp_path / "a.jsonl", rows),
        "dataset": write_lines(tmp_path / "b.jsonl", [ROW]),
    }
    episodes = Episodes(
        recipe(system_prompt=system["content"], **{key: str(path) for key, path in files.items()})
    )
    assert [demo["messages"][0] for demo in episodes.given_demos] == [system, system, other]
    assert episodes.prompts(1)[0]["prompt"] == [system, ROW["prompt"][1]]


def test_a_stored_recipe_with_always_close_opens():
    assert recipe(warm_start={"requests": 2, "always_close": True}) == recipe(warm_start={"requests": 2})


@pytest.mark.parametrize(
    ("key", "rows", "message"),
    [
        ("warm_start", [], "holds no rows"),
        ("warm_start", [ROW], "row 1: it needs `messages`"),
        ("warm_start", [{"messages": [ASKED, {"role": "bot"}]}], "there is no role 'bot'"),
        ("warm_start", [{"messages": [ASKED]}], "no assistant message"),
        ("warm_start", [{"messages": [{"role": "user"}, {"role": "assistant"}]}], "should be text"),
        ("warm_start", [{"messages": [ASKED, {"role": "assistant"}], "tools": ["a"]}], "list of objects"),
        ("dataset", [ROW, ROW | {"split": "test"}], "row 2: .* --allow test"),
        ("dataset", [ROW | {"split": "transfer"}], "row 1: .* --allow transfer"),
        ("warm_start", [CHAT, CHAT | {"environment": "gardening.style2"}], "row 2: .* --allow held_out"),
        (
            "warm_start",
            [CHAT | {"chat_template_kwargs": {"enable_thinking": True}}],
            "row 1: .*enable_thinking",
        ),
        ("dataset", [ROW | {"environment": "orgos"}], "env has no simulator 'orgos'"),
        ("dataset", [ROW | {"task": "post"}], "Row 1 .*Unknown task 'post'"),
        ("dataset", [{"messages": [ASKED]}], "no column 'environment'"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_by_its_name(tmp_path, key, rows, message):
    path = write_lines(tmp_path / "given.jsonl", rows)
    with pytest.raises(UsageError, match=rf"given\.jsonl.*{message}"):
        Episodes(recipe(**{key: str(path)}))


def test_a_row_longer_than_the_model_reads_is_refused_before_the_baseline(tmp_path):
    rows = [{"messages": [ASKED, {"role": "assistant", "content": text}]} for text in ("Yes.", "1 " * 9000)]
    path = write_lines(tmp_path / "own.jsonl", rows)
    with pytest.raises(UsageError, match=r"own\.jsonl, row 2: it takes \d+ tokens, and the model reads 8192"):
        train(recipe(model=str(save("Qwen3", tmp_path / "model")), warm_start=str(path)), tmp_path / "run")


def test_a_run_without_grpo_learns_so_many_tokens_and_is_scored_on_so_many_episodes(tmp_path, capsys):
    settings = {"warm_start": {"tokens": 3000, "tools": 1}, "grpo": {"max_steps": 0}, "eval": {"total": 3}}
    out = tmp_path / "run"
    assert main(["train", str(write_recipe(tmp_path, **settings)), "--out", str(out)]) == 0
    assert "Held-out gain from the warm start" in capsys.readouterr().out
    assert 2800 < int(logged(out, "LESSON")[0].partition("tokens=")[2].split()[0]) <= 3000
    assert {path.name: len(lines(path / "episodes.jsonl")) for path in (out / "eval").iterdir()} == {
        "baseline": 3,
        "warm_start": 3,
    }
    assert (out / "model" / "model.safetensors").exists()
