"""Stored files for the tests of the readers and the reports."""

import json
from pathlib import Path

from tool_envs.records import EpisodeRecord, layout, write_json, write_lines
from tool_envs.statistics import summarize

SAMPLES = Path(__file__).parents[1] / "samples"
LOGS = SAMPLES / "logs"
RUN = SAMPLES / "run"


def record(seed=0, score=1.0, **fields):
    return EpisodeRecord(
        **{
            "env": "orgos",
            "revision": 1,
            "task": "bug_fix",
            "difficulty": "easy",
            "split": "test",
            "seed": seed,
            "policy": "mine",
            "score": score,
            "success": None if score is None else score == 1,
            "stop_reason": "policy_error" if score is None else "finished",
        }
        | fields
    )


def scored(scores, **fields):
    return [record(seed, score, **fields) for seed, score in enumerate(scores)]


def write_evaluation(folder, records):
    write_lines(folder / layout.EPISODES, records)
    write_json(folder / layout.SUMMARY, summarize(records))
    return folder


def write_run(folder, **stages):
    """Each keyword names a folder under eval/, and gives its records."""
    for stage, records in stages.items():
        write_evaluation(folder / layout.EVAL / stage, records)
    return folder


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def rewards(values):
    return [{"iteration": step, "mean_reward": value} for step, value in enumerate(values, 1)]
