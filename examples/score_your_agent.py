"""Score your own agent: python examples/score_your_agent.py

An agent is any function from the messages so far and the tool schemas to the next assistant message.
"""

import json
import re
from typing import Any

from tool_envs import evaluate


def call(name: str, **arguments: object) -> dict[str, Any]:
    function = {"name": name, "arguments": arguments}
    return {"role": "assistant", "content": "", "tool_calls": [{"type": "function", "function": function}]}


def age_checker(messages: list[dict[str, Any]], schemas: list[dict[str, Any]]) -> dict[str, Any]:
    """Audit each proposal in three calls, and check only the protocol's rule on age."""
    briefing = next(message["content"] for message in messages if message["role"] == "user")
    proposals = re.findall(r"(PR-\d+) (PT-\d+)", briefing)
    decided, step = divmod(sum(message["role"] == "tool" for message in messages), 3)
    if decided == len(proposals):
        return {"role": "assistant", "content": "The audit is done."}
    proposal, patient = proposals[decided]
    if step == 0:
        return call("review_proposal", proposal_id=proposal)
    if step == 1:
        return call("investigate_patient", patient_id=patient)
    youngest, oldest = map(int, re.findall(r"\[age\]\D*(\d+)\D+(\d+)", briefing)[0])
    age = json.loads(messages[-1]["content"])["age"]
    if age is not None and youngest <= age <= oldest:
        return call("approve", proposal_id=proposal)
    return call("flag_error", proposal_id=proposal, error_type="age", reason=f"The age is {age}.")


if __name__ == "__main__":
    summary = evaluate(age_checker, "trial_audit", episodes=50, difficulty="easy")
    print(f"mean score {summary.mean_score:.2f}, success rate {summary.success_rate:.2f}")
