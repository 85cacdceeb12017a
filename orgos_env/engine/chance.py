"""What chance adds to an episode's requests: changes of policy, faults, remarks and wordings."""

from collections.abc import Sequence

from orgos_env.core import Draw
from orgos_env.engine.authoring.case import Case, Request
from orgos_env.engine.authoring.declining import ANY_REQUEST
from orgos_env.engine.authoring.difficulty import Difficulty, Drift
from orgos_env.engine.authoring.remarks import REMARKS
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.authoring.scene import Scene
from orgos_env.engine.authoring.workflow import AnyWorkflow
from orgos_env.engine.data.operations import Operation


def draw_policy(
    workflows: Sequence[AnyWorkflow], drift: Drift, draw: Draw
) -> tuple[dict[Rule, int], list[Rule]]:
    """The number in each rule at the start, and the rules that change in mid-episode."""
    fates = {
        "none": ["stands"],
        "start": ["stands", "changed"],
        "mid_episode": ["stands", "changed", "changes"],
    }
    rules = {rule: draw.choice(fates[drift]) for workflow in workflows for rule in workflow.rules}
    limits = {rule: rule.changed if fate == "changed" else rule.standing for rule, fate in rules.items()}
    return limits, [rule for rule, fate in rules.items() if fate == "changes"]


def draw_faults(
    operations: Sequence[type[Operation]], difficulty: Difficulty, draw: Draw
) -> dict[type[Operation], str]:
    kinds = {
        "read": ("rate_limited", "unavailable"),
        "write": ("rate_limited", "unavailable", "timeout", "timeout"),
    }
    struck = draw.sample(operations, min(difficulty.fault_calls, len(operations)))
    return {operation: draw.choice(kinds[operation.kind]) for operation in struck}


def add_remarks(scene: Scene, workflow: AnyWorkflow, case: Case, cases: Sequence[Case], split: str) -> None:
    """Perhaps block the request. Look-alikes get remarks as often as its subject, so none points to it."""
    world, draw = scene.world, scene.draw
    lookalikes = filter(None, map(world.find, case.near_misses.get(case.subject[0], ())))
    bystanders = [record for record in lookalikes if not any(record[0] in other.permits for other in cases)]
    for record in (world.latest(case.subject), *bystanders):
        reason = draw.choice((*ANY_REQUEST, *workflow.blockers))
        remarks = REMARKS[reason]
        # A blocker on a record with the subject's very name could fairly be taken for the request's own.
        is_subject = record[0] == case.subject[0]
        if (is_subject or record[1] != case.subject[1]) and draw.chance(scene.difficulty.decline_rate):
            texts = remarks.blocking_in_transfer if split == "transfer" else remarks.blocking
            world.put(record._replace(remark=draw.choice(texts)))
            case.blocker = reason if is_subject else case.blocker
        elif draw.chance(0.25):
            world.put(record._replace(remark=draw.choice(remarks.clearing)))


def word(requests: Sequence[tuple[AnyWorkflow, Request]], split: str, draw: Draw) -> str:
    texts = [
        draw.choice(workflow.transfer_wordings if split == "transfer" else workflow.wordings).format(
            **request
        )
        for workflow, request in requests
    ]
    if len(texts) == 1:
        return texts[0]
    return "\n".join(f"Request {number}: {text}" for number, text in enumerate(texts, 1))
