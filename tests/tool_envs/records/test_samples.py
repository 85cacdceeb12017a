"""Files that a real run wrote in format 1. They are a promise: they must go on opening whole."""

import json
import re
from pathlib import Path

import pytest
import yaml

from tests.support.replay import replayed_lines
from tests.support.stored import RUN
from tool_envs import OrgOSTools
from tool_envs.records import (
    Difference,
    EpisodeRecord,
    MetricsRecord,
    Prices,
    RunSummary,
    Settings,
    Summary,
    Usage,
    read_json,
    read_lines,
)
from tool_envs.reporting import write_report
from tool_envs.training import load_recipe

FORMATS = {
    "eval/*/episodes.jsonl": EpisodeRecord,
    "rollouts.jsonl": EpisodeRecord,
    "metrics.jsonl": MetricsRecord,
    "../adaptive/metrics.jsonl": MetricsRecord,
    "eval/*/summary.json": Summary,
    "eval/*/settings.json": Settings,
    "summary.json": RunSummary,
}
RECIPE = RUN / "recipe.yaml"


@pytest.mark.parametrize(("pattern", "model"), FORMATS.items())
def test_every_stored_key_and_value_is_read(pattern, model):
    paths = list(RUN.glob(pattern))
    assert paths
    for path in paths:
        if path.suffix == ".jsonl":
            stored, read = map(json.loads, path.read_text().splitlines()), read_lines(path, model)
        else:
            stored, read = [json.loads(path.read_text())], [read_json(path, model)]
        assert [record.model_dump(mode="json", exclude_unset=True) for record in read] == list(stored)


def test_an_evaluation_of_a_domain_is_read_with_its_digests_and_tags():
    folder = RUN.with_name("domain_evaluation")
    for name, model in {"summary.json": Summary, "settings.json": Settings}.items():
        read = read_json(folder / name, model).model_dump(mode="json", exclude_unset=True)
        assert read == json.loads((folder / name).read_text())
    (record,), summary = (
        read_lines(folder / "episodes.jsonl", EpisodeRecord),
        read_json(folder / "summary.json", Summary),
    )
    assert ({record.env: record.digest}, record.tags) == (summary.digests, tuple(summary.by_tag))
    assert record.tags


@pytest.mark.parametrize("path", [RECIPE, RUN.parent / "adaptive" / "recipe.yaml"])
def test_every_key_of_the_recipe_is_read(path):
    stored, read = yaml.safe_load(path.read_text()), yaml.safe_load(load_recipe(path).to_yaml())
    for key, value in stored.items():
        assert value.items() <= read[key].items() if isinstance(value, dict) else value == read[key]


def test_the_run_reports_the_gain_that_it_stored_with_every_figure(tmp_path):
    report = write_report([RUN], tmp_path)
    stored, (source,), (answer,) = read_json(RUN / "summary.json", RunSummary), report.sources, report.answers
    assert answer.figure == f"{stored.gain.mean_score:+.2f}"
    assert answer.notes == stored.notes != []
    assert [stage.summary.mean_score for stage in source.stages] == [
        s.mean_score for s in stored.stages.values()
    ]
    assert [checkpoint.step for checkpoint in source.checkpoints] == [0, 2, 4]
    assert len(report.plots) == 6
    assert f"<dt>trl</dt><dd>{stored.versions['trl']}</dd>" in report.page.read_text()


def test_the_manual_names_every_key():
    manual = (Path(__file__).parents[3] / "docs" / "formats.md").read_text()
    keys = {key for model in (*FORMATS.values(), Difference, Prices, Usage) for key in model.model_fields}
    assert keys - set(re.findall(r"`(\w+)`", manual)) == set()


@pytest.mark.parametrize("stage", ["baseline", "warm_start", "step_2", "trained"])
def test_episodes_of_revision_1_with_no_slip_replay_to_their_scores(stage):
    assert [line["revision"] for line in replayed_lines(RUN / "eval" / stage, OrgOSTools)] == [1, 1, 1]
