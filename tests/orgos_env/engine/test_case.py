"""Goals on new records, and values that a workflow passes through on purpose."""

from dataclasses import replace
from typing import Literal

import pytest
from pydantic import Field

from orgos_env.audit import audit
from orgos_env.core import Episode, Refusal
from orgos_env.engine import Case, Operation, Read, Rule
from tests.support.library import SHELVES, Book, LibraryEnv, ListBooks, MoveBook, Reshelve


class AddBook(Operation):
    """Add a book."""

    prerequisite = True

    title: str = Field(description="Title.")
    shelf: Literal["attic", "cellar", "hall", "study"] = Field(description="Shelf.")

    def apply(self, world):
        return Read.show(world.create(Book(world.new_id(Book), self.title.title(), self.shelf)), "shelf")


class CarryBook(Operation):
    """Carry a book one shelf further."""

    book_id: str = Field(description="Book id.")
    shelf: Literal["attic", "cellar", "hall", "study"] = Field(description="The next shelf.")

    def apply(self, world):
        book = world.get(Book, self.book_id)
        if SHELVES.index(self.shelf) != SHELVES.index(book.shelf) + 1:
            raise Refusal("too_far", "Go one shelf at a time.")
        return world.update(book, shelf=self.shelf)


class Acquire(Reshelve):
    """Add a book."""

    wordings = transfer_wordings = ('Add "{title}" to the {shelf}.',)
    checklist = {"Add it": (ListBooks, AddBook, MoveBook)}

    def plant(self, scene):
        title, shelf = f"Volume {scene.draw.integer(100, 999)}", scene.draw.choice(SHELVES)
        case = Case(scene.world.by_id(Book)[0], title=title, shelf=shelf)
        self.state_goal(case, title=title, shelf=shelf)
        return case

    def state_goal(self, case, **values):
        case.want_new(Book, **values)

    def solve(self, request, desk):
        yield AddBook(**request)


class AcquireLoosely(Acquire):
    """Add any book."""

    def state_goal(self, case, **values):
        case.permit_new(Book)
        case.goal("a book exists", lambda world: bool(world.journal))


class AcquireAnywhere(Acquire):
    """Add a book to any shelf."""

    def state_goal(self, case, title, shelf):
        case.want_new(Book, title=title)


class Descend(Reshelve):
    """Carry a book through every shelf."""

    calls = 4
    checklist = {"Carry it": (ListBooks, CarryBook)}

    def plant(self, scene):
        book = scene.world.put(Book(scene.world.new_id(Book, scene.draw), "Atlas", SHELVES[0]))
        case = Case(book, title=book.title, shelf=SHELVES[-1])
        case.want("book moved", book, shelf=SHELVES[-1])
        return case

    def solve(self, request, desk):
        book = yield from desk.one(ListBooks(query="Atlas"))
        for shelf in SHELVES[1:]:
            yield CarryBook(book_id=book["book_id"], shelf=shelf)


OPERATIONS = (ListBooks, MoveBook, AddBook, CarryBook)


class Env(LibraryEnv):
    apps = (replace(LibraryEnv.apps[0], operations=OPERATIONS, grants={"librarian": OPERATIONS}),)
    workflows = (Acquire(), AcquireLoosely(), AcquireAnywhere(), Descend())


def start(task):
    return Episode(Env.simulator, Env.simulator.key(0, task, "easy"))


@pytest.mark.parametrize(
    ("task", "passed"), [("acquire", True), ("acquire_anywhere", True), ("acquire_loosely", False)]
)
def test_the_audit_passes_a_goal_that_names_its_values_and_no_looser_one(task, passed):
    report = audit(Env, tasks=task, difficulties="easy", episodes=4)
    assert report.passed == passed, report


def test_a_new_record_may_be_corrected_once_and_a_second_one_is_damage():
    episode = start("acquire")
    request = episode.state.given.requests[0][1]
    wrong = next(shelf for shelf in SHELVES if shelf != request["shelf"])
    book_id = episode.step(AddBook(title=request["title"], shelf=wrong))["book_id"]
    assert episode.grade().goals == {"new book has the right values": False}
    episode.step(MoveBook(book_id=book_id, fields={"shelf": request["shelf"]}))
    assert (episode.grade().success, episode.grade().score) == (True, 0.9)
    episode.step(AddBook(**request))
    assert episode.grade().damage


def test_two_equal_goals_need_two_records():
    world, case = start("acquire").state.ledger.world, Case(Book("BK-1", "Atlas", "hall"))
    case.want_new(Book, shelf="hall")
    case.want_new(Book, shelf="hall")
    for count in (1, 2):
        AddBook(title="Atlas", shelf="hall").apply(world)
        assert sum(holds(world) for holds in case.goals.values()) == count


def test_values_on_the_references_own_way_are_no_slips():
    episode = start("descend")
    assert episode.play(episode.reference()).grade().score == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: Case(Book("BK-1", "Atlas", "hall")).want_new(Book, colour="red"),
            "Book has no field 'colour'",
        ),
        (lambda: replace(LibraryEnv.apps[0], binding=("colour",)), "records has the field 'colour'"),
        (lambda: Rule.drawn("At most {}.", [3]), "needs at least two options"),
    ],
)
def test_an_authors_slip_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
