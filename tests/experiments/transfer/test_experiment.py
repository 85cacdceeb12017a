"""A step of every part, with a random model."""

import gc

import pytest
from transformers import AutoConfig, GenerationConfig

from experiments.transfer import arms, experiment
from experiments.transfer.results import read_results
from experiments.transfer.settings import Settings
from experiments.transfer.table import table_of
from tests.support.bfcl_items import make_up_items
from tests.support.families import save
from tests.support.stored import write_rows
from tests.support.training import logged
from tool_envs import suite
from tool_envs.training import load_recipe


def test_the_arms_differ_only_in_what_they_are_meant_to_show():
    settings = Settings(tools="hotel", set=["grpo.max_steps=3"])
    grpo, imitation, second = arms.broad_recipes(settings).values()
    five, listed = arms.narrow_recipes(settings, "grpo").values()
    assert second.changes_from(grpo) == ["seed was 0 and is now 1"]
    assert (len(five.env), list(listed.env), imitation.skips_grpo) == (5, ["hotel"], True)
    tuned = {"grpo", "warm_start", "lora", "curriculum"}  # Each way of training has its own settings.
    for recipe, own in ((five, {"env"}), (listed, {"env"}), (imitation, tuned)):
        assert recipe.model_dump(exclude=own) == grpo.model_dump(exclude=own)


def test_a_stopped_experiment_goes_on_to_its_verdicts_and_its_table(tmp_path, monkeypatch):
    make_up_items(tmp_path / "items", monkeypatch, count=2)
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
    monkeypatch.setattr(gc, "collect", lambda: 0)
    monkeypatch.setattr("tool_envs.training.pipeline.write_report", lambda paths, out: None)
    for module in ("budget", "episodes", "lesson"):
        monkeypatch.setattr(f"tool_envs.training.{module}.SAMPLE", 2)
    # Loading every domain would take most of the time.
    monkeypatch.setattr(arms, "list_domains", lambda held_out: ["airline"])
    monkeypatch.setattr(
        "experiments.transfer.scoring.suite", lambda env, **options: suite("hotel", **options)
    )
    model, out = save("Qwen3", tmp_path / "model"), tmp_path / "out"
    AutoConfig.from_pretrained(model, max_position_embeddings=2**15).save_pretrained(model)
    # Half of all tokens end a reply, which keeps a random model brief.
    GenerationConfig(eos_token_id=list(range(450))).save_pretrained(model)
    brief = (
        "env=hotel lora.r=2 max_turn_tokens=512 warm_start.tokens=1 grpo.max_steps=1 grpo.num_generations=2"
    )
    batches = ["grpo.per_device_train_batch_size=2", "grpo.gradient_accumulation_steps=1"]
    request = {"request": "Sing.", "tools": ["search_guests"], "calls": []}
    settings = Settings(
        half="development",
        tools="hotel",
        requests=write_rows(tmp_path / "requests.jsonl", [request]),
        conversations=1,
        set=[f"model={model}", *brief.split(), *batches],
    )

    train = arms.train

    def stopping(recipe, folder, **options):
        if folder.parent.name == "imitation":
            raise KeyboardInterrupt
        return train(recipe, folder, **options)

    with monkeypatch.context() as patch:
        patch.setattr(arms, "train", stopping)
        with pytest.raises(KeyboardInterrupt):
            experiment.run(settings, out)
    assert list(read_results(out / "results" / "development")[1]) == ["untuned", "grpo"]
    assert not list(out.glob("arms/*/bfcl_test"))

    folder = experiment.run(settings.model_copy(update={"half": "test"}), out)
    about, verdicts = read_results(folder)
    assert list(verdicts) == ["untuned", "grpo", "imitation", "grpo_second_seed", "five_domains", "tool_list"]
    assert {each.id for each in verdicts["grpo"] if each.category == "parallel"} == {"parallel_1"}
    assert len(logged(out / "arms" / "grpo" / "run", "TRAIN_CONFIG")) == 1
    narrow = load_recipe(out / "arms" / "five_domains" / "run" / "recipe.yaml")
    assert narrow.skips_grpo == (about.trainings["five_domains"].recipe == "imitation")
    text = (folder / "table.md").read_text(encoding="utf-8")
    assert text == table_of(folder)
    for part in ("Mean of five (5) | 20.0 [", "The same, by state (1)", "written requests (1) | 100.0 ["):
        assert part in text
    assert "| grpo less imitation |" in text
