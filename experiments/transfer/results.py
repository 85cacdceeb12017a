"""A folder of results: each arm's verdicts, and what they are of. It holds no item's text, so it can be committed."""

from pathlib import Path

from tool_envs.records import StoredModel, read_json, read_lines, write_json, write_lines
from tool_envs.records.benchmark import ItemVerdict
from tool_envs.records.formats import Versioned

UNTUNED, GRPO, IMITATION, SECOND_SEED = "untuned", "grpo", "imitation", "grpo_second_seed"
FIVE_DOMAINS, TOOL_LIST = "five_domains", "tool_list"

# The categories of verdicts, besides BFCL's.
HELD_OUT, BY_STATE = "held_out", "held_out_by_state"
LIST_CHATS, LIST_BY_STATE, WRITTEN = "tool_list", "tool_list_by_state", "written_requests"

_ABOUT = "about.json"

Verdicts = dict[str, list[ItemVerdict]]
"""By arm."""


class Training(StoredModel):
    recipe: str
    seconds: float


class About(Versioned):
    model: str
    bfcl: str
    half: str
    overrides: list[str] = []
    trainings: dict[str, Training] = {}
    """By arm."""


def write_results(folder: Path, about: About, verdicts: Verdicts) -> None:
    for arm, own in verdicts.items():
        write_lines(folder / f"{arm}.jsonl", sorted(own, key=lambda each: (each.category, each.id)))
    write_json(folder / _ABOUT, about)


def read_results(folder: Path) -> tuple[About, Verdicts]:
    about = read_json(folder / _ABOUT, About)
    arms = (UNTUNED, *about.trainings)
    return about, {arm: list(read_lines(folder / f"{arm}.jsonl", ItemVerdict)) for arm in arms}
