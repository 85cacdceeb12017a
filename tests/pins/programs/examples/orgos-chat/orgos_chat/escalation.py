"""A workflow across the chat app and Jira."""

from orgos_chat import chat
from orgos_chat.chat import Channel, Thread
from orgos_env.core import Steps
from orgos_env.enterprise import Case, Desk, Request, Role, Rule, Scene, Workflow, jira

URGENT = Rule(
    "Mark a thread urgent at {} reactions or more, else tracked.", 10, 5, (chat.ListThreads, chat.MarkThread)
)


def _status(reactions: int, limit: int) -> str:
    return "urgent" if reactions >= limit else "tracked"


def _report(scene: Scene, customer: str, text: str) -> tuple[Channel, Thread]:
    world, draw = scene.world, scene.draw
    channel = world.put(Channel(world.new_id(Channel, draw), chat.channel_name(customer)))
    return channel, world.put(
        Thread(world.new_id(Thread, draw), text, channel.channel_id, draw.integer(0, 15))
    )


class ChatEscalation(Workflow):
    """Answer a customer's report in chat, and bring in the engineer who is working on it."""

    role = Role.SUPPORT
    calls = 7
    wordings = (
        '{customer} wrote "{symptom}" in their chat channel. Escalate it.',
        'Please escalate the thread "{symptom}" in the channel that we share with {customer}.',
        'There is a report in chat from {customer}: "{symptom}". It needs escalating.',
        'Escalate what {customer} posted in chat about "{symptom}".',
    )
    transfer_wordings = ('"{symptom}", say the people at {customer} over chat. Time for an escalation.',)
    procedure = (
        "To escalate a thread, reply in it and mark it. Then find the open Jira issue with the same title, "
        "label it from-chat, and invite its assignee to the channel.",
    )
    rules = (URGENT,)
    checklist = {
        "Find the customer's channel": (chat.ListChannels,),
        "Find the thread": (chat.ListThreads,),
        "Reply in the thread": (chat.ReplyInThread,),
        "Mark the thread": (chat.MarkThread,),
        "Find the issue": (jira.ListIssues,),
        "Label the issue": (jira.AddLabel,),
        "Invite its assignee": (chat.InviteMember,),
    }
    blockers = ("contract_ended", "identity_unverified")

    def plant(self, scene: Scene) -> Case:
        account, symptom = scene.account(), scene.symptom()
        channel, thread = _report(scene, account.name, symptom.title)
        issue = scene.issue(symptom)
        case = Case(thread, customer=account.name, symptom=symptom.title)
        case.want_note("thread answered", thread)
        case.want("thread marked", thread, status=_status(thread.reactions, scene.limits[URGENT]))
        case.want("issue labelled", issue, labels=("from-chat",))
        case.want("assignee invited", channel, members=(issue.assignee,))
        if scene.difficulty.near_misses:
            other_channel, other_thread = _report(scene, scene.namesake(account).name, symptom.title)
            other = scene.draw.choice(
                [e.email for e in scene.staff("engineering") if e.email != issue.assignee]
            )
            case.near_miss(channel.channel_id, other_channel.channel_id)
            case.near_miss(thread.thread_id, other_thread.thread_id)
            case.near_miss(issue.issue_id, scene.issue(symptom, status="closed", assignee=other).issue_id)
            case.near_miss(issue.assignee, other)
        return case

    def solve(self, request: Request, desk: Desk) -> Steps:
        name, title = chat.channel_name(request["customer"]), request["symptom"]
        channel_id = (yield from desk.one(chat.ListChannels(query=request["customer"]), name=name))[
            "channel_id"
        ]
        thread = yield from desk.one(chat.ListThreads(channel_id=channel_id), text=title)
        desk.vet(thread)
        status = _status(thread["reactions"], desk.limits[URGENT])
        yield chat.ReplyInThread(thread_id=thread["thread_id"], text="An engineer will join us here.")
        yield chat.MarkThread(thread_id=thread["thread_id"], fields={"status": status})
        issue = yield from desk.one(jira.ListIssues(query=title, status="open"), title=title)
        yield jira.AddLabel(issue_id=issue["issue_id"], label="from-chat")
        yield chat.InviteMember(channel_id=channel_id, email=issue["assignee"])
