import pytest

from tests.support.lockers import LockerTools
from tests.support.stored import RUN
from tool_envs import evaluate
from tool_envs.errors import UsageError
from tool_envs.evaluation.policy import SCRIPTS, ScriptedPolicy
from tool_envs.training.folder import RunFolder, check_free, last_checkpoint
from tool_envs.training.recipe import load_recipe


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("log", [None, "Epoch 1\n"])
def test_a_users_folder_with_a_recipe_in_it_is_no_run_to_resume(tmp_path, log):
    recipe = load_recipe()
    (tmp_path / "recipe.yaml").write_text(recipe.to_yaml())
    (tmp_path / "metrics.jsonl").write_text("mine")
    if log:
        (tmp_path / "train.log").write_text(log)
    before = files_in(tmp_path)
    with (
        pytest.raises(UsageError, match="holds no run"),
        RunFolder(tmp_path, None, print).claim(recipe, True),
    ):
        pass
    assert files_in(tmp_path) == before


def test_a_run_that_stops_at_once_leaves_only_what_the_user_had(tmp_path):
    (tmp_path / ".lock").write_text("mine")
    with RunFolder(tmp_path, None, print).claim(load_recipe(), False):
        pass
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(".lock", "mine")]


def test_resuming_removes_the_runs_own_later_evaluations_and_nothing_of_the_users(tmp_path):
    for name, policy in {"step_2": "step_2", "step_3": "step_3", "step_4": "mine"}.items():
        evaluate(
            ScriptedPolicy(policy, SCRIPTS["idle"]), LockerTools, episodes=1, out=tmp_path / "eval" / name
        )
    (tmp_path / "eval/step_3/notes.txt").write_text("mine")
    RunFolder(tmp_path, None, print).rewind(1)
    kept = {"step_3/notes.txt", "step_4/episodes.jsonl", "step_4/settings.json", "step_4/summary.json"}
    assert files_in(tmp_path / "eval") == kept


def test_only_the_trainers_unfinished_checkpoints_are_removed(tmp_path):
    for name in ("checkpoint-4/weights", "checkpoint-2-merged/weights", "checkpoint-2.zip"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(UsageError, match="checkpoint-2-merged as an old checkpoint"):
        last_checkpoint(tmp_path)
    (tmp_path / "checkpoint-2-merged").rename(tmp_path / "merged")
    assert last_checkpoint(tmp_path) is None
    assert files_in(tmp_path) == {"merged/weights", "checkpoint-2.zip"}


def test_a_run_is_known_by_its_settings_or_by_its_log(tmp_path):
    recipe = load_recipe()
    (tmp_path / "recipe.yaml").write_text(recipe.to_yaml())
    RunFolder(tmp_path, None, print).hold_to({"lockers": LockerTools})
    for run in (tmp_path, RUN):
        with pytest.raises(UsageError, match="already holds a run"):
            check_free(run, recipe, resume=False)
