"""What the agent is told at the start, in each split's words."""

from typing import NamedTuple

from orgos_env.workload.reports import Terms
from orgos_env.workload.scenarios import Level
from orgos_env.workload.team import rules
from orgos_env.workload.team.board import Board, Job, Worker


class Brief(NamedTuple):
    """The briefing as data."""

    workers: tuple[Worker, ...]
    jobs: tuple[Job, ...]
    terms: Terms

    def board(self) -> Board:
        return Board({worker.id: worker for worker in self.workers}, {job.id: job for job in self.jobs})


class Wording(NamedTuple):
    """The templates of a briefing, and the field names of the results that follow it."""

    page: str
    worker: str
    job: str
    after: str
    urgent: str
    disruptions: str
    terms: Terms

    def write(self, brief: Brief, level: Level) -> str:
        jobs = (
            self.job.format(job) + (self.after + " and ".join(job.after) if job.after else "")
            for job in brief.jobs
        )
        notices = [self.urgent.format(level.urgent)] * bool(level.urgent) + [
            self.disruptions
        ] * level.disruptions
        return self.page.format(
            horizon=level.ticks,
            workers="\n".join(map(self.worker.format, brief.workers)),
            jobs="\n".join([*jobs, *notices]),
            **_FIGURES,
        )


_FIGURES = {
    "stamina": ", ".join(f"{kind} {rules.stamina(kind)}" for kind in rules.DRAINS),
    "expertise": rules.EXPERTISE_GAIN,
    "burnout": rules.BURNOUT_TICKS,
    "near": rules.NEAR,
}

_USUAL = Wording(
    page="""\
Get every task done on or before its due tick without overworking anyone. It is tick 0 of {horizon}. \
All deadlines can be met, but seldom without focus.

Workers:
{workers}
Tasks:
{jobs}

Rules:
- Each order takes 1 tick, during which all workers follow their orders, the new one included. An order \
stands until replaced or its task is done. One worker per task; to move a busy one, use switch.
- A tick of work takes 1 off a task's ticks, or {expertise} by an expert in its type. Focus doubles that and \
tires 2.5x as fast.
- Ticks from full energy to high fatigue: {stamina}. Work within {near} ticks of its deadline builds stress. Most \
tasks also hide one setback, which suddenly brings high fatigue or critical stress: allow time for it.
- A single tick of work at high fatigue or critical stress is overwork, which is failure; {burnout} in a row are \
burnout. So read each result before the next order. If it shows either level for someone on a task, their \
break must be your very next order. This happens to one worker at a time.
- Only a break restores a worker, fully in about 3 ticks; idling does not. It frees the task, which \
keeps its progress and must be assigned again, to anyone.
- delay returns early when a worker finishes, first needs a break or is rested, or on news. Results show what \
changed; left is a task's remaining ticks. A refused order takes no time but lowers the score.""",
    worker="{0.id}: expert in {0.expertise}, fatigue {0.fatigue}, stress {0.stress}",
    job="{0.id}: {0.type}, {0.priority} priority, {0.estimate} ticks, due {0.deadline}",
    after=", after ",
    urgent="{} urgent tasks will arrive.",
    disruptions="A deadline will move up, and a worker will be called away for a while.",
    terms=Terms(),
)

_TRANSFER = Wording(
    page="""\
You lead a team of three, and the clock runs from 0 to {horizon}. Deliver each item below no later than \
its cutoff, and keep your people well. There is just enough time, provided that people often focus.

Backlog:
{jobs}
Staff:
{workers}

How it goes:
* Giving an instruction moves the clock on by one, and everybody acts in that tick, its recipient too. \
People carry on until told otherwise or their item is complete. Two cannot share an item, and \
someone with an item in hand takes another only by a switch.
* Effort falls by one for each tick spent on the item, and by {expertise} within a person's specialty. Focusing \
gives twice the output for 2.5 times the wear.
* From full energy, tiredness turns high after this many ticks: {stamina}. The last {near} ticks before \
an item's cutoff raise the tension of whoever is on it. Besides, the majority of items go wrong once along the \
way, and the holder's tiredness jumps to high or their tension to critical. Budget for that.
* Nobody whose tiredness is high or whose tension is critical may spend even one tick on an item, or you have \
failed, and after {burnout} running they burn out. Check every reply: when it reports that of a busy person, \
pause them with the instruction that follows. Two are never reported together.
* Standing idle heals nobody. A break does, and takes roughly 3 ticks to do it all. It hands the item \
back with nothing lost, for you to give to whomever you like.
* A delay is cut short by a completion, a person newly in need of a pause or recovered from one, or any \
development. Replies hold only the differences; remaining is the effort still to go. Rejected instructions \
cost marks, though the clock stands still.""",
    worker="{0.id} (specialty {0.expertise}; tiredness {0.fatigue}; tension {0.stress})",
    job="{0.id} (cutoff {0.deadline}; effort {0.estimate}; kind {0.type}; importance {0.priority})",
    after=" cannot start before the end of ",
    urgent="Expect {} rush items on top of these.",
    disruptions="One cutoff is going to be brought forward, and you will lose one person for some ticks.",
    terms=Terms(
        tick="clock",
        done="completed",
        missed="overdue",
        new="incoming",
        moved="rescheduled",
        left="remaining",
        over="closed",
        status="activity",
        fatigue="tiredness",
        stress="tension",
        back="returns",
        type="kind",
        priority="importance",
        estimate="effort",
        deadline="cutoff",
        advice="manager",
        rest="needs_pause",
        near="pressing",
        blocked="on_hold",
    ),
)


def wording_of(split: str) -> Wording:
    return _TRANSFER if split == "transfer" else _USUAL
