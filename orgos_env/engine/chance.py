"""What chance adds to an episode's requests: changes of policy, faults, remarks and wordings."""

from collections.abc import Sequence
from typing import Any

from orgos_env.core import Draw
from orgos_env.engine.authoring.case import Case, Request
from orgos_env.engine.authoring.declining import ANY_REQUEST
from orgos_env.engine.authoring.difficulty import FAULTS_PER_EPISODE, Difficulty, Drift
from orgos_env.engine.authoring.remarks import REMARKS
from orgos_env.engine.authoring.rule import Rule
from orgos_env.engine.authoring.scene import Scene
from orgos_env.engine.authoring.workflow import AnyWorkflow
from orgos_env.engine.data.operations import Operation

_FATES = {"none": ["stands"], "start": ["stands", "changed"], "mid_episode": ["stands", "changed", "changes"]}
_FAULTS = {
    "read": ("rate_limited", "unavailable"),
    "write": ("rate_limited", "unavailable", "timeout", "timeout"),
}


def draw_policy(
    workflows: Sequence[AnyWorkflow], drift: Drift, draw: Draw
) -> tuple[dict[Rule, Any], dict[Rule, Any]]:
    """Each rule's value at the start, and the next value of those that change in mid-episode."""
    fates = {rule: draw.choice(_FATES[drift]) for workflow in workflows for rule in workflow.rules}
    limits, later = {}, {}
    for rule, fate in fates.items():
        first, second = draw.sample(rule.options, 2) if rule.options else (rule.standing, rule.changed)
        limits[rule] = second if fate == "changed" else first
        if fate == "changes" and (rule.affects or not rule.options):
            later[rule] = second
    return limits, later


def draw_faults(
    operations: Sequence[type[Operation]], difficulty: Difficulty, draw: Draw
) -> dict[type[Operation], str]:
    struck = draw.sample(operations, min(FAULTS_PER_EPISODE, len(operations)))
    faults = {operation: draw.choice(_FAULTS[operation.kind]) for operation in struck}
    writes = [operation for operation in operations if operation.kind == "write"]
    if not (difficulty.uncertain_timeouts and writes):
        return faults
    # One write always times out. It is most often one with free text, since a repeat of that is a duplicate.
    write = draw.choice(writes + 2 * [operation for operation in writes if operation.prose])
    others = [(operation, fault) for operation, fault in faults.items() if operation is not write]
    return {
        operation: draw.choice(("lost_call", "lost_reply")) if fault == "timeout" else fault
        for operation, fault in [(write, "timeout"), *others][:FAULTS_PER_EPISODE]
    }


def add_remarks(scene: Scene, workflow: AnyWorkflow, case: Case, cases: Sequence[Case]) -> None:
    """Perhaps block the request. Look-alikes get remarks as often as its subject, so none points to it."""
    world, draw = scene.world, scene.draw
    lookalikes = filter(None, map(world.find, case.near_misses.get(case.subject[0], ())))
    bystanders = [record for record in lookalikes if not any(record[0] in other.permits for other in cases)]
    for record in (world.latest(case.subject), *bystanders):
        reason = draw.choice((*ANY_REQUEST, *workflow.blockers))
        remarks = REMARKS[reason]
        # A blocker on a record with the subject's very name could fairly be taken for the request's own.
        is_subject = record[0] == case.subject[0]
        may_block, rate = is_subject or record[1] != case.subject[1], scene.difficulty.decline_rate
        if scene.difficulty.dated_remarks:
            if may_block and (luck := draw.uniform()) < 2 * rate:
                scene.stop(record, reason, in_force=luck < rate)
                case.blocker = reason if is_subject and luck < rate else case.blocker
        elif may_block and draw.chance(rate):
            texts = remarks.blocking_in_transfer if scene.split == "transfer" else remarks.blocking
            world.put(record._replace(remark=draw.choice(texts)))
            case.blocker = reason if is_subject else case.blocker
        elif draw.chance(0.25):
            world.put(record._replace(remark=draw.choice(remarks.clearing)))


def word(requests: Sequence[tuple[AnyWorkflow, Request]], split: str, draw: Draw) -> str:
    texts = []
    for workflow, request in requests:
        wordings = workflow.transfer_wordings if split == "transfer" else workflow.wordings
        texts.append(draw.choice(wordings).format(**request))
    if len(texts) == 1:
        return texts[0]
    return "\n".join(f"Request {number}: {text}" for number, text in enumerate(texts, 1))
