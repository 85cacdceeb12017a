"""Drawing a whole request: its clauses one by one, each checked before the next."""

import importlib
import pkgutil
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from orgos_env.core import Draw
from orgos_env.domains.difficulty import Difficulty
from orgos_env.domains.grammar.condition import Hopeless, Misfit
from orgos_env.domains.grammar.drawing.checking import DryRun, reserved, run, weigh
from orgos_env.domains.grammar.drawing.scene import LONG_ODDS, Export, Scene, weighted
from orgos_env.domains.grammar.obstacles.no_tool import NoTool
from orgos_env.domains.grammar.part import Clause, Group, Obstacle, Part, Pick, Rule, Value
from orgos_env.domains.grammar.reports.lookup import TellLookup, answerable
from orgos_env.domains.grammar.reports.lookups import TellLookups
from orgos_env.domains.model.domain import Domain
from orgos_env.domains.model.populating import populate

_FOLDERS = ("picks", "groups", "values", "clauses", "reports", "rules", "obstacles")
_CLAUSE_TRIES, _SHORT_TRIES = 8, 1
_LATEST_LEAD = 2  # Later, the verbs and records that it needs may be taken.
_ATTEMPTS_PER_WORLD = 8
_BRIEF_PATIENCE = 4
_PATIENCE = 40  # Attempts after which a request does without what a domain may have no material for.
_LOOKUP_SHARE, _COMBINED_SHARE = 0.5, 0.15
# Few enough requests that turn on a yes or a no, and long enough odds in the others, for guessing to win under 10%.
_GUESSABLE_SHARE = 0.12
GUESSED_TASKS = ("policy", "clarify")
NO_TOOL_SHARE = 0.25
"""Of the requests that cannot be done. They are few, since declining without a look is right for them."""


class Request(NamedTuple):
    """`calls` is how many a good agent may need: it can follow a request some way before it sees the obstacle."""

    scene: Scene
    trial: DryRun
    salt: int
    calls: int


@cache
def parts() -> list[type[Part]]:
    for folder in _FOLDERS:
        package = importlib.import_module(f"{__package__}.{folder}")
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    families: tuple[type[Part], ...] = (Pick, Group, Value, Clause, Rule, Obstacle)
    return [kind for family in families for kind in family.kinds]


@cache
def _leads(task: str, rung: int, without: frozenset[str]) -> list[type[Part]]:
    """A task's parts that are in the mix, or all of them where the mix has none of its own accord."""
    kinds = [kind for kind in parts() if kind.leads == task and kind.name not in without]
    return [kind for kind in kinds if kind.weights[rung] or not issubclass(kind, Clause)] or kinds


@cache
def _hosts(wanted: tuple[Any, ...], rung: int, without: frozenset[str]) -> list[type[Clause]]:
    """The clauses in the mix that can be built around these parts."""
    kinds = [kind for kind in Clause.kinds if kind.weights[rung] and kind.name not in without]
    return [kind for kind in kinds if all(map(kind.hosts, wanted))]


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
    parts()
    salt = draw.integer(0, 2**48)
    guessable, blocked = draw.chance(_GUESSABLE_SHARE) and not trial, draw.chance(level.blocked) and not trial
    no_tool = blocked and draw.chance(NO_TOOL_SHARE)
    lookup = level.plain and draw.chance(_LOOKUP_SHARE) and not no_tool
    for attempt in range(attempts):
        if attempt % _ATTEMPTS_PER_WORLD == 0:
            world = populate(domain, draw, level.scale)
        patient, early = attempt < _PATIENCE, attempt < _BRIEF_PATIENCE
        obstacles = [kind for kind in Obstacle.kinds if (kind is NoTool) == (no_tool and early)]
        try:
            composer = _Composer(Scene(domain, level, world, draw, transfer), salt)
            wishes = (
                guessable and patient,
                obstacles * (blocked and patient),
                lookup and early,
                attempt % 2 == 1,
            )
            return composer.request(task, *wishes), attempt + 1
        except (Misfit, Hopeless):
            continue
    return None, attempts


class _Composer:
    def __init__(self, scene: Scene, salt: int) -> None:
        self.scene, self.salt, self.level, self.draw = scene, salt, scene.level, scene.draw
        self.trial: DryRun | None = None

    def request(
        self, task: str, guessable: bool, obstacles: Sequence[type[Obstacle]], lookup: bool, longer: bool
    ) -> Request:
        """With `longer`, it has a clause more than the fewest. One of the `obstacles`, if any, blocks it."""
        level, draw = self.level, self.draw
        self.scene.long_odds = task in GUESSED_TASKS and not (level.plain or guessable)
        host, wanted = self._plain_lead(task, lookup) if level.plain else self._lead(task, guessable)
        fewest, most = level.clauses
        self.scene.followers = [kind for kind in (host, *wanted) if kind.follows]
        follows = bool(self.scene.followers)
        if level.plain:
            count = most if task == "chain" and not host.reports else fewest
        elif fewest == 1:
            count = (
                min(1 + (longer or draw.chance(0.08)), most) if draw.chance(0.9) else draw.integer(1, most)
            )
        else:
            count = draw.integer(fewest, most)
        count = max(count if self.scene.domain.requestable else 1, 1 + follows)
        reports = host.reports or (count > 1 + follows and not level.plain and draw.chance(level.reports))
        writes = count - reports
        lead_at = writes if host.reports else draw.integer(follows, min(writes - 1, _LATEST_LEAD))
        step = 0
        while step < writes or (step + reports < most and self.calls + 3 * reports < level.calls[0] and step):
            self._add(step, count, host if step == lead_at and not host.reports else None, wanted, False)
            step += 1
        if reports:
            self._add(step, step + 1, host if host.reports else None, wanted, True)
        if self.trial is None or self.calls < level.calls[0] or not self._in_split():
            raise Misfit
        if self.scene.long_odds and self.trial.rehearsal.odds > 1 / LONG_ODDS:
            raise Misfit
        unblocked = self.calls
        if obstacles and self.scene.blocked is None:
            self._block(obstacles)
        return Request(self.scene, self.trial, self.salt, max(unblocked, self.calls))

    @property
    def calls(self) -> int:
        return self.trial.calls if self.trial else 0

    def _plain_lead(self, task: str, lookup: bool) -> tuple[type[Clause], list[Any]]:
        scene = self.scene
        if answerable(scene) and (lookup or not scene.domain.tables):
            combines = TellLookups.has_material(scene) and self.draw.chance(_COMBINED_SHARE)
            return (TellLookups if combines else TellLookup), []
        kinds = [
            kind
            for kind in Clause.kinds
            if kind.leads == task and not kind.follows and kind.name not in self.level.without
        ]
        if task == "sweep" and kinds and self.draw.chance(0.8):
            return kinds[0], []
        reports = task == "answer" or not scene.domain.requestable
        return scene.fork(0).choose(Clause.kinds, reports), []

    def _lead(self, task: str, guessable: bool) -> tuple[type[Clause], list[Any]]:
        """The clause that the request is built around, and the parts that it must have."""
        draw, rung = self.draw, self.scene.rung
        kinds = _leads(task, rung, self.level.without)
        kinds = [k for k in kinds if not issubclass(k, Clause) or k.has_material(self.scene)]
        if not kinds:
            raise Misfit
        wanted: list[Any]
        if task not in GUESSED_TASKS:
            wanted = [weighted(draw, kinds, [kind.weights[rung] or 1 for kind in kinds])]
        elif guessable:
            wanted = [weighted(draw, kinds, [1 + kind.guessable for kind in kinds])]
        else:
            wanted = draw.sample(kinds, min(1 + (rung > 2 and draw.chance(0.35)), len(kinds)))
        if issubclass(wanted[0], Clause):
            return wanted[0], []
        hosts = [
            kind for kind in _hosts(tuple(wanted), rung, self.level.without) if kind.has_material(self.scene)
        ]
        if task in GUESSED_TASKS and not guessable and all(kind.guessable for kind in wanted):
            # The odds grow long over several records, or with a second part.
            if several := [kind for kind in hosts if kind.sweeps]:
                hosts = several
            else:
                wanted.append(self.scene.among([kind for kind in kinds if not kind.guessable]))
                hosts = [kind for kind in hosts if kind.hosts(wanted[-1])]
        if not hosts:
            raise Misfit
        return weighted(draw, hosts, [kind.weights[rung] for kind in hosts]), wanted

    def _add(
        self, step: int, count: int, host: type[Clause] | None, wanted: Sequence[Any], reports: bool
    ) -> None:
        """Draw one more clause. The first tries hold out for one that keeps pace with the calls to be made."""
        fewest, most = self.level.calls
        last = step + 1 >= count
        # A clause that only reports on an earlier one makes no call.
        working = count - any(issubclass(kind, Clause) for kind in self.scene.followers)
        pace, to_come = fewest * min((step + 1) / max(working, 1), 1), max(working - step - 1, 0)
        room = most - to_come * (most // (2 * count) if self.scene.rung > 3 else min(2, most // count))
        seeking = self.scene.transfer and self.scene.rung > 1 and not any(map(reserved, self.scene.shapes))
        # One that falls short will do if a further clause can make up for it.
        firm = reports or step + 1 + count - working >= self.level.clauses[1]
        tries, short = (_CLAUSE_TRIES + 3 * step) * (3 if seeking else 1), 0
        for attempt in range(tries):
            scene = self.scene.fork(step, wanted if host else ())
            scene.roundabout = pace - max(self.calls, 1) > (1 if reports else 2)
            try:
                clause = (scene.use(host) if host else scene.choose(Clause.kinds, reports)).draw(scene)
                scene.shapes += (shape := frozenset(scene.parts),)
                if scene.wanted or (reserved(shape) and not scene.transfer and scene.rung > 1):
                    continue
                if seeking and attempt < tries * 0.6 and not reserved(shape):
                    continue
                scene.program = scene.program._replace(clauses=(*scene.program.clauses, clause))
                trial = run(scene, self.salt)
                if last and scene.long_odds and trial.rehearsal.odds > 1 / LONG_ODDS and scene.rung < 3:
                    break
                short += trial.calls < pace
                if trial.calls <= room and (
                    trial.calls >= pace or (not firm and (seeking or short > _SHORT_TRIES * (count > 1)))
                ):
                    # Drawing a clause changes the world, so the last must leave all the others sound.
                    self._accept(scene, weigh(scene, trial, 0 if last else step))
                    return
            except Misfit:
                pass
            if firm and short > _SHORT_TRIES + step:
                break
        raise Misfit

    def _accept(self, scene: Scene, trial: DryRun) -> None:
        rehearsal = trial.rehearsal
        made = [goal for goal in rehearsal.goals if goal.step == scene.step and goal.verb.creates]
        scene.exports += tuple(Export(scene.step, goal.verb.table, goal.record, made=True) for goal in made)
        scene.later, self.scene, self.trial = rehearsal.world, scene, trial

    def _block(self, obstacles: Sequence[type[Obstacle]]) -> None:
        for step in self.draw.choices(range(len(self.scene.program.clauses)), _CLAUSE_TRIES):
            scene, clauses = self.scene.fork(step), list(self.scene.program.clauses)
            with suppress(Misfit):
                clauses[step] = scene.choose(obstacles, clauses[step]).plant(scene, clauses[step])
                scene.program, scene.blocked = scene.program._replace(clauses=tuple(clauses)), step
                scene.shapes += (frozenset(scene.parts & {kind.name for kind in Obstacle.kinds}),)
                self.scene, self.trial = scene, weigh(scene, run(scene, self.salt))
                return
        raise Misfit

    def _in_split(self) -> bool:
        scene = self.scene
        return not scene.transfer or scene.rung < 3 or any(map(reserved, scene.shapes))
