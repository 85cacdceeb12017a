"""The curriculum in an unmodified `GRPOTrainer`, and in a recipe."""

import pytest
from trl import GRPOConfig, GRPOTrainer

from tests.support.slope import SLOPE, SlopeTools
from tests.support.training import BRIEF, lines, recipe
from tool_envs import make_dataset
from tool_envs.data.demos import demonstrations
from tool_envs.errors import UsageError
from tool_envs.training import tiny, train
from tool_envs.training.curriculum import AdaptiveCurriculum

LEVELS = ["easy", "medium", "hard", "expert"]
STEPS = 12


def fit(out, checkpoint=None, without=None, levels=LEVELS):
    """The curriculum, the episodes of each step, and the trainer's log."""
    curriculum, steps = AdaptiveCurriculum(SlopeTools, levels[::-1]), []

    def record(environments, **_):
        steps.append([tools.env.episode.key for tools in environments])
        return [0.0] * len(environments)

    model, tokenizer = tiny.build([demo["messages"] for demo in demonstrations(SlopeTools, 2)])
    config = GRPOConfig(
        output_dir=str(out),
        use_cpu=True,
        bf16=False,
        max_steps=STEPS,
        save_steps=STEPS // 3,
        logging_steps=1,
        num_generations=2,
        per_device_train_batch_size=4,
        max_completion_length=1,
        report_to="none",
        disable_tqdm=True,
    )
    parts = {"reward_funcs": [record, curriculum.observe], "callbacks": [curriculum]}
    trainer = GRPOTrainer(
        model,
        args=config,
        processing_class=tokenizer,
        train_dataset=curriculum.adapt(make_dataset(SlopeTools, 2 * STEPS, difficulty=levels)),
        environment_factory=curriculum.factories,
        **{name: part for name, part in parts.items() if name != without},
    )
    trainer.train(resume_from_checkpoint=checkpoint)
    return curriculum, steps, trainer.state.log_history


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    return out, *fit(out)


def test_each_task_finds_its_own_level_among_those_that_it_offers(whole):
    _, curriculum, steps, _ = whole
    keys = [key for step in steps for key in step]
    assert curriculum.difficulties == LEVELS
    assert {key.difficulty for key in steps[0]} == {"easy"}
    assert curriculum.level("slope", "collect") == pytest.approx(1, abs=0.1)
    assert {key.difficulty for key in keys if key.task == "sparse"} == {"easy", "expert"}


def test_a_group_plays_one_episode_and_the_trainer_logs_the_shares(whole):
    _, _, steps, log = whole
    for keys, logged in zip(steps, log[:STEPS], strict=True):
        assert keys[0] == keys[1] != keys[2] == keys[3]
        assert logged["curriculum/easy"] == [key.difficulty for key in keys].count("easy") / 4


def test_a_new_trainer_resumes_at_the_levels_of_the_checkpoint(whole, tmp_path):
    out, curriculum, steps, _ = whole
    resumed, later, _ = fit(tmp_path, str(out / "checkpoint-8"))
    assert later == steps[8:]
    assert resumed.level("slope", "sparse") == curriculum.level("slope", "sparse")
    with pytest.raises(UsageError, match="other difficulties"):
        fit(tmp_path, str(out / "checkpoint-8"), levels=LEVELS[:2])


@pytest.mark.parametrize("part", ["reward_funcs", "callbacks"])
def test_a_forgotten_part_is_named_at_the_first_step(tmp_path, part):
    with pytest.raises(UsageError, match=f"to {part}"):
        fit(tmp_path, without=part)


@pytest.mark.parametrize(
    ("env", "levels", "message"),
    [
        (SlopeTools, ["easy", "easy"], "two difficulties or more"),
        (SlopeTools, ["easy", "haard"], "no difficulty 'haard'.*hard"),
        (SlopeTools, ["medium", "hard"], "offers the task sparse at none of: medium, hard"),
        (SlopeTools.configure(tools=["find_parcel"]), LEVELS, "cannot solve"),
        ("workload", LEVELS, "rows of 'slope'"),
    ],
)
def test_what_cannot_be_played_is_refused_before_training(env, levels, message):
    with pytest.raises(UsageError, match=message):
        AdaptiveCurriculum(env, levels).adapt(make_dataset(SlopeTools, 4, difficulty="easy"))


def test_a_stopped_recipe_goes_on_at_the_same_levels(tmp_path, without_report, small_samples):
    grpo = BRIEF["grpo"] | {"max_steps": 3, "save_steps": 2}
    chosen = recipe(env=SLOPE, curriculum=[{"difficulty": LEVELS}], adaptive=True, grpo=grpo)

    def interrupt(line):
        if line.startswith("[TRAIN_STEP] step=3"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(chosen, tmp_path, echo=interrupt)
    before = lines(tmp_path / "metrics.jsonl")
    train(chosen, tmp_path, resume=True)
    assert lines(tmp_path / "metrics.jsonl") == before
    assert (before[0]["ladder"], before[0]["levels"]) == (LEVELS, {"slope/collect": 0.4375})
    assert before[2]["levels"]["slope/collect"] > 0.75
