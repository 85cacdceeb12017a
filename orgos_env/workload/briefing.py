"""What the agent is told at the start, in each split's words."""

from typing import NamedTuple

from orgos_env.workload import rules
from orgos_env.workload.board import Board, Job, Worker
from orgos_env.workload.reports import Terms
from orgos_env.workload.scenarios import Level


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
    upsets: str
    terms: Terms

    def write(self, brief: Brief, level: Level) -> str:
        jobs = (
            self.job.format(job) + (self.after + " and ".join(job.after) if job.after else "")
            for job in brief.jobs
        )
        notices = [self.urgent.format(level.urgent)] * bool(level.urgent) + [self.upsets] * level.upsets
        return self.page.format(
            horizon=level.ticks,
            workers="\n".join(map(self.worker.format, brief.workers)),
            jobs="\n".join([*jobs, *notices]),
            **_FIGURES,
        )


_FIGURES = {
    "stamina": ", ".join(f"{kind} {rules.stamina(kind)}" for kind in rules.PACES),
    "expertise": round(100 * (rules.EXPERTISE_GAIN - 1)),
    "grace": rules.GRACE,
    "near": rules.NEAR,
}

_USUAL = Wording(
    page="""\
Get every task done on or before its due tick without burning anyone out. It is tick 0 of {horizon}. \
Deadlines are tight, but all can be met.

Workers:
{workers}
Tasks:
{jobs}

Rules:
- Each order takes 1 tick, during which all workers follow their orders, the new one included. An order \
stands until replaced or its task is done. One worker per task; to move a busy one, use switch.
- A task's ticks are estimated work, without breaks. Pace follows energy: about 1.4x when rested, 0.5x \
at high fatigue. An expert is {expertise}% faster. Focus doubles the pace and tires 2.5x as fast: use it \
to catch up.
- Ticks from full energy to high fatigue: {stamina}. Work within {near} ticks of its deadline builds stress, \
which slows a worker.
- Only a break restores a worker, fully in about 3 ticks; idling does not. It frees the task, which \
keeps its progress and must be assigned again.
- At high fatigue or critical stress, give a break. Over {grace} more ticks of work lowers the score and \
risks burnout, which is failure.
- delay returns early when a worker finishes, first needs a break or is rested, or on news. Results show what \
changed; left is a task's remaining ticks.""",
    worker="{0.id}: expert in {0.expertise}, fatigue {0.fatigue}, stress {0.stress}",
    job="{0.id}: {0.type}, {0.priority} priority, {0.estimate} ticks, due {0.deadline}",
    after=", after ",
    urgent="{} urgent tasks will arrive.",
    upsets="A deadline will move up, and a worker will be called away for a while.",
    terms=Terms(),
)

_TRANSFER = Wording(
    page="""\
You lead a team of three, and the clock runs from 0 to {horizon}. Deliver each item below no later than \
its cutoff, and keep your people well. There is little time to spare, but enough.

Backlog:
{jobs}
Staff:
{workers}

How it goes:
* Giving an instruction moves the clock on by one, and everybody acts in that tick, its recipient too. \
People carry on until told otherwise or their item is complete. Two cannot share an item, and \
someone with an item in hand takes another only by a switch.
* Effort is a forecast in ticks, pauses excluded. Someone just rested goes about 1.4 times as fast as \
forecast, someone whose tiredness is high half as fast. A specialty adds {expertise}%. Focusing gives \
twice the output for 2.5 times the wear, which is how you make up lost time.
* From full energy, tiredness turns high after this many ticks: {stamina}. The last {near} ticks before \
an item's cutoff raise the tension of whoever is on it, and tension costs speed.
* Standing idle heals nobody. A break does, and takes roughly 3 ticks to do it all. It hands the item \
back with nothing lost, for you to give out anew.
* Anyone whose tiredness is high or whose tension is critical has {grace} safe ticks of work in them. \
Beyond that you lose marks, and should they burn out you have failed.
* A delay is cut short by a completion, a person newly in need of a pause or recovered from one, or any \
development. Replies hold only the differences; remaining is the effort still to go.""",
    worker="{0.id} (specialty {0.expertise}; tiredness {0.fatigue}; tension {0.stress})",
    job="{0.id} (cutoff {0.deadline}; effort {0.estimate}; kind {0.type}; importance {0.priority})",
    after=" cannot start before the end of ",
    urgent="Expect {} rush items on top of these.",
    upsets="One cutoff is going to be brought forward, and you will lose one person for some ticks.",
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
        stressed="too_tense",
        near="pressing",
        blocked="on_hold",
    ),
)


def wording_of(split: str) -> Wording:
    return _TRANSFER if split == "transfer" else _USUAL
