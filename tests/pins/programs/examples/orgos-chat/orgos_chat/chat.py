"""A Slack-like app: a channel shared with each customer, and the threads in it."""

from operator import attrgetter
from typing import NamedTuple

from pydantic import Field

from orgos_env.core import Draw, Result
from orgos_env.enterprise import App, FieldWrite, Listing, Operation, Role, World, records, workday

STATUSES = ("new", "tracked", "urgent", "done")
SMALL_TALK = ("Agenda for our next call", "Who handles invoices?", "Thanks for the demo", "Renewal dates")


class Channel(NamedTuple):
    channel_id: str
    name: str
    members: tuple[str, ...] = ()
    archived: bool = False


class Thread(NamedTuple):
    thread_id: str
    text: str
    channel_id: str
    reactions: int
    status: str = "new"
    notes: tuple[str, ...] = ()
    """The replies. Under this name, one on a thread that the request concerns is never damage."""
    remark: str = ""
    """Where OrgOS writes why a request must be declined."""


def channel_name(customer: str) -> str:
    return "-".join(["ext", *customer.lower().split()])


class ListChannels(Listing):
    """List chat channels."""

    def apply(self, world: World, /) -> Result:
        return self.page(world.all(Channel), Channel._fields, tuple)


class ListThreads(Listing):
    """List chat threads."""

    channel_id: str | None = Field(default=None, description="Channel id.")

    def apply(self, world: World, /) -> Result:
        columns = ("thread_id", "text", "channel_id", "reactions", "status")
        return self.page(world.all(Thread), columns, attrgetter(*columns), channel_id=self.channel_id)


class ReplyInThread(Operation):
    """Reply in a thread."""

    prose = ("text",)

    thread_id: str = Field(description="Thread id.")
    text: str = Field(min_length=1, description="The reply.")

    def apply(self, world: World, /) -> Result:
        thread = world.get(Thread, self.thread_id)
        return world.update(thread, notes=(*thread.notes, self.text))


class MarkThread(FieldWrite):
    """Set a thread's status: new, tracked, urgent or done."""

    takes = {"status": STATUSES}

    thread_id: str = Field(description="Thread id.")
    fields: dict[str, str] = Field(description="status, by its current name.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Thread, self.thread_id), **self.fields)


class InviteMember(Operation):
    """Add an employee to a channel."""

    channel_id: str = Field(description="Channel id.")
    email: str = Field(description="The employee's email.")

    def apply(self, world: World, /) -> Result:
        channel, employee = world.get(Channel, self.channel_id), workday.employee_at(world, self.email)
        return world.update(channel, members=tuple(sorted({*channel.members, employee.email})))


class ArchiveChannel(Operation):
    """Archive a channel."""

    channel_id: str = Field(description="Channel id.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Channel, self.channel_id), archived=True)


def _populate(world: World, draw: Draw) -> None:
    for account in draw.sample(list(world.all(records.Account)), 12):
        channel = world.put(Channel(world.new_id(Channel, draw), channel_name(account.name)))
        for text in draw.sample(SMALL_TALK, 2):
            thread_id, reactions = world.new_id(Thread, draw), draw.integer(0, 15)
            world.put(Thread(thread_id, text, channel.channel_id, reactions, draw.choice(("new", "done"))))


_ANYONE = (ListChannels, ListThreads, ReplyInThread)

APP = App(
    name="chat",
    records={Channel: "CH", Thread: "TH"},
    operations=(*_ANYONE, MarkThread, InviteMember, ArchiveChannel),
    populate=_populate,
    renames={
        "status": ("state", "thread_state", "triage_mark"),
        "reactions": ("votes", "upvotes", "plus_ones"),
    },
    grants={Role.ENGINEER: _ANYONE, Role.SUPPORT: (*_ANYONE, MarkThread, InviteMember)},
)
