"""Drawing a whole request: its clauses one by one, each checked before the next."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from orgos_env.core import Draw
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar import errands
from orgos_env.domains.grammar.aims.choosing import AIMS, draw_aim
from orgos_env.domains.grammar.aims.interplay import Interplay
from orgos_env.domains.grammar.condition import Hopeless, Misfit
from orgos_env.domains.grammar.drawing.checking import DryRun, prove, reserved, run
from orgos_env.domains.grammar.drawing.scene import LONG_ODDS, Export, Scene, weighted
from orgos_env.domains.grammar.part import Clause, Group, Obstacle, Part, Pick, Rule, Value
from orgos_env.domains.grammar.parts import derived, groups  # noqa: F401 (defining a part adds it to its family)
from orgos_env.domains.grammar.parts.customers import Claimed
from orgos_env.domains.grammar.parts.obstacles import NoTool, NotTheirs
from orgos_env.domains.grammar.parts.picks import Earlier
from orgos_env.domains.grammar.parts.reports import TellLookup, TellLookups
from orgos_env.domains.grammar.parts.values import Asked
from orgos_env.domains.grammar.parts.writes import Act, Sweep
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.populating import populate
from orgos_env.domains.model.table import Table

_FAMILIES: tuple[type[Part], ...] = (Pick, Group, Value, Clause, Rule, Obstacle)
_CLAUSE_TRIES, _SHORT_TRIES = 8, 1
_AIMS_TRIED, _AIM_TRIES = 3, 3
_ONE_LOOKUP = 2  # Its calls, with the one that closes the request.
_LATEST_LEAD = 2  # Later, the verbs and records that it needs may be taken.
_ATTEMPTS_PER_WORLD = 8
_BRIEF_PATIENCE, _SINGLE_TRIES = 4, 6
_PATIENCE = 40  # Attempts after which a request does without what a domain may have no material for.
# Of plain requests. A model that seldom sees several calls in one message stops making them.
_LOOKUP_SHARE, _COMBINED_SHARE, _ERRAND_SHARE = 0.5, 0.4, 0.3
# Few enough requests that turn on a yes or a no, and long enough odds in the others, for guessing to win under 10%.
_GUESSABLE_SHARE = 0.12
_MOST_FOR_ONE_RECORD = 10  # The calls that a clause about one record can be expected to add.
GUESSED_TASKS = ("policy", "clarify")
NO_TOOL_SHARE = 0.25
"""Of the requests that cannot be done. They are few, since declining without a look is right for them."""
_NOT_THEIRS_SHARE = 0.2  # Of the requests in which a customer gives an id, besides those that are `blocked`.


class Request(NamedTuple):
    """`calls` is how many a good agent may need: it can follow a request some way before it sees the obstacle."""

    scene: Scene
    dry_run: DryRun
    salt: int
    calls: int


def compose(
    domain: Domain,
    level: Difficulty,
    task: str,
    draw: Draw,
    transfer: bool,
    attempts: int,
    trial: bool = False,
) -> tuple[Request | None, int]:
    """A request, unless none fits in so many attempts, and how many it took. A `trial` asks for the usual kind."""
    salt = draw.integer(0, 2**48)
    guessable, blocked = draw.chance(_GUESSABLE_SHARE) and not trial, draw.chance(level.blocked) and not trial
    no_tool = blocked and draw.chance(NO_TOOL_SHARE)
    lookup = level.plain and draw.chance(_LOOKUP_SHARE) and not no_tool
    personal = domain.customers in domain.visible and draw.chance(level.customers) and not (trial or no_tool)
    several = level.plain and draw.chance(_ERRAND_SHARE) and not (trial or blocked or personal)
    for attempt in range(attempts):
        if attempt % _ATTEMPTS_PER_WORLD == 0:
            world = populate(domain, draw, level.scale)
        patient, early = attempt < _PATIENCE, attempt < _BRIEF_PATIENCE
        obstacles = [kind for kind in Obstacle.kinds if (kind is NoTool) == (no_tool and early)]
        scene = Scene(
            level, draw, world, world, set(), domain, transfer, oblique=level.plain, wide=level.plain
        )
        if personal and early:
            scene.admit_customer()
        composer = _Composer(scene, salt, single=bool(level.aims) and attempt < _SINGLE_TRIES and not trial)
        with suppress(Misfit, Hopeless):
            if several and early:
                composer.write_errands(asks=lookup or task == "answer" or not domain.requestable)
            else:
                composer.write(
                    task, guessable and patient, lookup and early, attempt % 2 == 1, blocked and not no_tool
                )
            return composer.finish(obstacles if blocked and patient else ()), attempt + 1
    return None, attempts


@cache
def _parts_of(task: str) -> list[Any]:
    return [kind for family in _FAMILIES for kind in family.kinds if kind.task == task]


class _Composer:
    """A `single` request is one piece of work, whose calls come of its aim and not of more clauses."""

    def __init__(self, scene: Scene, salt: int, single: bool) -> None:
        self.scene, self.salt, self.level, self.draw = scene, salt, scene.level, scene.draw
        self.single = single
        self.dry_run: DryRun | None = None
        self.named: set[Table] = set()
        self.last: int = scene.level.clauses[1] - 1  # The position of the last clause that there may be.

    def write(self, task: str, guessable: bool, lookup: bool, longer: bool, blocked: bool) -> None:
        """Draw the clauses. With `longer`, there is one more than the fewest. One of them is to be `blocked`."""
        level, draw, scene = self.level, self.draw, self.scene
        scene.long_odds = task in GUESSED_TASKS and not (level.plain or guessable)
        host, wanted = (self._plain_lead(task, lookup), []) if level.plain else self._lead(task, guessable)
        follows = any(kind.follows for kind in (host, *wanted))
        scene.followers = [host, *wanted] * follows
        # Few obstacles stop a sweep, so another clause must take it.
        longer = (longer and not self.single) or (blocked and host.sweeps)
        longer |= host is TellLookup and level.calls[0] > _ONE_LOOKUP + level.faults
        count = self._count(task == "chain" and not host.reports, longer)
        count = max(count if scene.domain.requestable else 1, 1 + follows)
        # Whether the lead can have an aim itself.
        aimed = host.sweeps or (host.task == Act.task and not wanted)
        if self.single and (longer or not (aimed or follows)):
            raise Misfit
        if level.aims:
            count = max(count, level.aims + (not aimed))
            # Asking for a new record's reference takes the place of no other clause.
            self.last = self.last + host.follows if longer else count - 1
        reports = host.reports or (count > 1 + follows and not level.plain and draw.chance(level.reports))
        writes = count - reports
        latest = 0 if level.aims else min(writes - 1, _LATEST_LEAD)
        lead_at = None if host.reports else 1 if follows else draw.integer(0, latest)
        step = 0
        while step < writes or (0 < step <= self.last - reports and self._falls_short(reports)):
            if step != lead_at:
                if not self._aim(step, count, self._sweeps(step, host)):
                    self._add(step, count, None, (), reports=False)
            elif not (aimed and self._aim(step, count, host.sweeps, wanted)):
                self._add(step, count, host, wanted, reports=False)
            step += 1
        if reports:
            self._add(step, step + 1, host if host.reports else None, wanted, reports=True)

    def write_errands(self, asks: bool) -> None:
        """Draw separate questions, or else separate writes, for different tools."""
        self.scene = errands.added(self.scene, (errands.questions if asks else errands.writes)(self.scene))
        self.dry_run = prove(self.scene, run(self.scene, self.salt))
        if not errands.stand_apart(self.dry_run.rehearsal):
            raise Misfit

    def finish(self, obstacles: Sequence[type[Obstacle]]) -> Request:
        """One of the `obstacles`, if any, blocks the request."""
        in_split = not self.scene.transfer or not self.level.reaches("hard") or self._has_reserved()
        if self.dry_run is None or self._falls_short() or not in_split or self._open_to_guess(self.dry_run):
            raise Misfit
        if self.single and not self._has_a_plan_to_find():
            raise Misfit
        unblocked = self.calls
        claims = self.level.blocked and any(Claimed.name in shape for shape in self.scene.shapes)
        if claims and self.scene.in_mix([NotTheirs]) and self.draw.chance(_NOT_THEIRS_SHARE):
            obstacles = [NotTheirs]
        if obstacles and self.scene.blocked is None:
            self._block(obstacles)
        return Request(self.scene, self.dry_run, self.salt, max(unblocked, self.calls))

    @property
    def calls(self) -> int:
        return self.dry_run.calls if self.dry_run else 0

    def _falls_short(self, reports: bool = False) -> bool:
        """Whether there are too few calls, even with the three that a report is likely to add."""
        return self.calls + 3 * reports < self.level.calls[0]

    def _has_a_plan_to_find(self) -> bool:
        aimed = any(aim.name in shape for aim in AIMS for shape in self.scene.shapes)
        return aimed or bool(self.scene.program.pages)

    def _has_reserved(self) -> bool:
        return any(map(reserved, self.scene.shapes))

    def _open_to_guess(self, dry_run: DryRun) -> bool:
        return self.scene.long_odds and dry_run.rehearsal.odds > 1 / LONG_ODDS

    def _count(self, chains: bool, longer: bool) -> int:
        draw, (fewest, most) = self.draw, self.level.clauses
        if self.level.plain:
            return most if chains else fewest
        if fewest == 1 and draw.chance(0.9):
            return min(1 + (longer or draw.chance(0.08)), most)
        return draw.integer(fewest, most)

    def _plain_lead(self, task: str, lookup: bool) -> type[Clause]:
        scene = self.scene
        if TellLookup.has_material(scene) and (lookup or not scene.domain.tables):
            combines = TellLookups.has_material(scene) and self.draw.chance(_COMBINED_SHARE)
            return TellLookups if combines else TellLookup
        if task == Sweep.task and Sweep.name not in self.level.without and self.draw.chance(0.8):
            return Sweep
        return scene.fork(0).choose(Clause.kinds, task == "answer" or not scene.domain.requestable)

    def _leads(self, task: str) -> list[Any]:
        """A task's parts, but for the clauses that the mix leaves out, unless it leaves out all."""
        kinds = [kind for kind in _parts_of(task) if kind.name not in self.level.without]
        kinds = [kind for kind in kinds if self.level.weights[kind.name] or kind not in Clause.kinds] or kinds
        return [*filter(self._may_lead, kinds)]

    def _may_lead(self, kind: Any) -> bool:
        if kind in Clause.kinds:
            return bool(kind.has_material(self.scene))
        if kind.task != "policy":
            return True
        return any(kind.suits(self.scene, verb) for verb in self.scene.domain.requestable)

    def _lead(self, task: str, guessable: bool) -> tuple[type[Clause], list[Any]]:
        """The clause that the request is built around, and the parts that it must have."""
        scene, draw, weights, kinds = self.scene, self.draw, self.level.weights, self._leads(task)
        if task not in GUESSED_TASKS:
            wanted = [weighted(draw, kinds, lambda kind: weights[kind.name] or 1)]
        elif guessable or not kinds:
            wanted = [weighted(draw, kinds, lambda kind: 1 + kind.guessable)]
        else:
            two = self.level.reaches("hard") and draw.chance(0.35)
            wanted = draw.sample(kinds, min(1 + two, len(kinds)))
        if wanted[0] in Clause.kinds:
            return wanted[0], []
        hosts = [kind for kind in scene.in_mix(Clause.kinds) if all(map(kind.hosts, wanted))]
        if self.level.aims and wanted == [Asked]:  # The request can then be one piece of work.
            hosts += scene.in_mix([Sweep])
        hosts = [kind for kind in hosts if kind.has_material(scene)]
        if scene.long_odds and all(kind.guessable for kind in wanted):
            # The odds grow long over several records, or with a second part.
            if several := [kind for kind in hosts if kind.sweeps]:
                hosts = several
            else:
                wanted.append(scene.among([kind for kind in kinds if not kind.guessable]))
                hosts = [kind for kind in hosts if kind.hosts(wanted[-1])]
        return weighted(draw, hosts, lambda kind: weights[kind.name]), wanted

    def _sweeps(self, step: int, lead: type[Clause]) -> bool | None:
        """Whether a clause beside the lead must be a sweep, or must not, if it matters."""
        if lead.sweeps or (self.scene.followers and not step):
            return False
        return self.level.calls[0] - self.calls > _MOST_FOR_ONE_RECORD or None

    def _aim(self, step: int, count: int, sweeps: bool | None, wanted: Sequence[Any] = ()) -> bool:
        """Draw one more clause around an aim, if the domain has the material. Only rules go with `wanted` parts."""
        for _ in range(_AIMS_TRIED if self.level.aims else 0):
            if recipe := draw_aim(self.scene, sweeps, (Interplay,) if wanted else AIMS):
                host, parts = recipe
                with suppress(Misfit, Hopeless):
                    self._add(step, count, host, [*wanted, *parts], reports=False, tries=_AIM_TRIES)
                    return True
        return False

    def _add(
        self,
        step: int,
        count: int,
        host: type[Clause] | None,
        wanted: Sequence[Any],
        reports: bool,
        tries: int = 0,
    ) -> None:
        """Draw one more clause. The first tries hold out for one that keeps pace with the calls to be made."""
        level, (fewest, most), last = self.level, self.level.calls, step + 1 >= count
        # A clause that only reports on an earlier one makes no call.
        working = count - any(kind.follows and kind in Clause.kinds for kind in self.scene.followers)
        pace, to_come = fewest * min((step + 1) / max(working, 1), 1), max(working - step - 1, 0)
        room = most - to_come * min(2 + 2 * level.aims, most // count)
        seeks_reserved = level.reaches("medium") and self.scene.transfer and not self._has_reserved()
        shuns_reserved = level.reaches("medium") and not self.scene.transfer
        # One that falls short will do if a further clause can make up for it.
        firm = reports or step + count - working >= self.last
        tries, short = (tries or _CLAUSE_TRIES + 3 * step) * (3 if seeks_reserved else 1), 0
        for attempt in range(tries):
            scene = self.scene.fork(step, wanted if host else ())
            scene.roundabout = not level.aims and pace - max(self.calls, 1) > (1 if reports else 2)
            with suppress(Misfit):
                clause = (scene.use(host) if host else scene.choose(Clause.kinds, reports)).draw(scene)
                scene.shapes += (shape := frozenset(scene.parts),)
                holds_out = seeks_reserved and attempt < tries * 0.6
                if scene.wanted or (shuns_reserved if reserved(shape) else holds_out):
                    continue
                scene.program = scene.program.adding(clause, Earlier.name in shape)
                dry_run = run(scene, self.salt)
                if last and self._open_to_guess(dry_run) and not level.reaches("hard"):
                    break
                short += dry_run.calls < pace
                will_do = not firm and (seeks_reserved or short > _SHORT_TRIES * (count > 1 or level.aims))
                if dry_run.calls <= room and (dry_run.calls >= pace or will_do):
                    # Drawing a clause changes the world, so the last must leave all the others sound.
                    self._accept(scene, prove(scene, dry_run, 0 if last else step))
                    return
            if firm and short > _SHORT_TRIES * (count > 1 or level.aims) + step:
                break
        raise Misfit

    def _accept(self, scene: Scene, dry_run: DryRun) -> None:
        rehearsal = dry_run.rehearsal
        made = [goal for goal in rehearsal.goals if goal.step == scene.step and goal.verb.creates]
        exports = [
            *scene.exports,
            *(Export(scene.step, goal.verb.table, goal.record, True, (*goal.verb.changes,)) for goal in made),
        ]
        # "That stay" reaches back one clause, and "the new stay" any. Either must be the only one so far.
        exports = [each for each in exports if each.made or each.table not in self.named]
        self.named.update(scene.mentions)
        new = [goal.verb.table for goal in rehearsal.goals if goal.verb.creates]
        scene.exports = tuple(
            each for each in exports if (new.count(each.table) == 1 if each.made else each.step == scene.step)
        )
        scene.later, self.scene, self.dry_run = rehearsal.world, scene, dry_run

    def _block(self, obstacles: Sequence[type[Obstacle]]) -> None:
        clauses = self.scene.program.clauses
        steps = [
            at for at, each in enumerate(clauses) if any(kind.fits(self.scene, each) for kind in obstacles)
        ]
        for step in self.draw.choices(steps, _CLAUSE_TRIES) if steps else ():
            scene, clause = self.scene.fork(step), clauses[step]
            with suppress(Misfit):
                blocked = scene.choose(obstacles, clause).plant(scene, clause)
                scene.program, scene.blocked = scene.program.replacing(clause, blocked), step
                scene.shapes += (frozenset(scene.parts & {kind.name for kind in Obstacle.kinds}),)
                self.scene, self.dry_run = scene, prove(scene, run(scene, self.salt))
                return
        raise Misfit
