"""The stage of a call at which an API fault strikes."""

from orgos_env.core import Refusal, Result
from orgos_env.engine.data.operations import Listing, Operation
from orgos_env.engine.runtime.ledger import Ledger, LostReply, Proceed


def strike(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    difficulty = ledger.plan.difficulty
    if not difficulty.api_faults:
        return proceed(ledger, action)
    for lost in ledger.lost_replies:
        # Once a later write has replaced one of its values, the same call is a correction and no repeat.
        if lost.action == action and (_still_stands(ledger, lost) or _adds_up(proceed, ledger, action)):
            ledger.lost_replies = tuple(other for other in ledger.lost_replies if other is not lost)
            if lost.result is not None:
                if difficulty.uncertain_timeouts:
                    return _duplicate(proceed, ledger, action)
                return dict(lost.result)
    if isinstance(action, Listing) and action.offset and action.limit > 1 and ledger.plan.repeats_rows:
        action = action.model_copy(update={"offset": action.offset - 1})
    if fault := ledger.faults.get(type(action)):
        raise _suffer(fault, proceed, ledger, action)
    return proceed(ledger, action)


def late_replies(ledger: Ledger) -> list[Result]:
    """What became of the writes that timed out. A read brings them, once."""
    lost, ledger.lost_replies = ledger.lost_replies, ()
    return [
        {"operation": action.operation, "went_through": result is not None}
        | ({"result": result} if result else {})
        for action, result, _ in lost
    ]


def _suffer(fault: str, proceed: Proceed, ledger: Ledger, action: Operation) -> Refusal:
    # An agent that has read nothing may have no read on offer with which to find out.
    uncertain = fault in ("lost_call", "lost_reply") and ledger.last_read is not None
    if fault == "timeout" or uncertain:
        written = len(ledger.world.journal)
        result = None if fault == "lost_call" else proceed(ledger, action)
        ledger.lost_replies += (LostReply(action, result, ledger.world.journal[written:]),)
    ledger.faults = {
        operation: kind for operation, kind in ledger.faults.items() if operation is not type(action)
    }
    if uncertain:
        message = (
            "No reply came. Do not repeat the call yet: your next read will say whether it went through."
        )
        return Refusal("timeout", message, outcome="unknown")
    if fault == "timeout":
        return Refusal(
            fault, "No reply came, so the write may have gone through. Repeating the same call is safe."
        )
    if fault == "rate_limited":
        return Refusal(fault, "Too many calls, so nothing was done. Repeat this one next.", retry_after=60)
    return Refusal("unavailable", f"{action.app} did not answer, and did nothing. Repeat the call.")


def _duplicate(proceed: Proceed, ledger: Ledger, action: Operation) -> Result:
    """Make a write for the second time. Whatever that changes is damage."""
    written = len(ledger.world.journal)
    result = proceed(ledger, action)
    for record, _ in ledger.world.journal[written:]:
        ledger.harm(record[0])
    return result


def _still_stands(ledger: Ledger, lost: LostReply) -> bool:
    latest = ledger.world.latest
    return all(
        getattr(latest(record), field, None) == getattr(record, field, None) for record, field in lost.changes
    )


def _adds_up(proceed: Proceed, ledger: Ledger, action: Operation) -> bool:
    """Whether each repeat changes a record again, as a deposit does. A second note is harmless."""
    trial = ledger.fork()
    try:
        proceed(trial, action)
        written = len(trial.world.journal)
        proceed(trial, action)
    except Refusal:
        return False
    return any(field != "notes" for _, field in trial.world.journal[written:])
