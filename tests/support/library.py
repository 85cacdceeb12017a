"""A whole simulator from `orgos_env.engine` alone: one app, its own roles, and one workflow."""

from operator import attrgetter
from typing import NamedTuple

from pydantic import Field

from orgos_env.engine import App, Case, FieldWrite, Listing, Workflow, WorkflowEnv

TITLES = [
    f"{kind} of the {place}"
    for kind in ("Birds", "Maps", "Songs", "Tales")
    for place in ("Alps", "Nile", "Moon")
]
SHELVES = ("attic", "cellar", "hall", "study")


class Book(NamedTuple):
    book_id: str
    title: str
    shelf: str
    remark: str = ""


class ListBooks(Listing):
    """List books."""

    def apply(self, world):
        return self.page(world.all(Book), Book._fields[:3], attrgetter(*Book._fields[:3]))


class MoveBook(FieldWrite):
    """Put a book on a shelf."""

    takes = {"shelf": SHELVES}

    book_id: str = Field(description="Book id.")
    fields: dict[str, str] = Field(description="shelf, by its current name.")

    def apply(self, world):
        return world.update(world.get(Book, self.book_id), **self.fields)


def populate(world, draw):
    for title in TITLES:
        world.put(Book(world.new_id(Book, draw), title, draw.choice(SHELVES)))


class Reshelve(Workflow):
    """Move a book to another shelf."""

    role = "librarian"
    calls = 2
    wordings = ('Move "{title}" to the {shelf}.',)
    transfer_wordings = ('"{title}" belongs in the {shelf}.',)
    checklist = {"Find the book": (ListBooks,), "Move it": (MoveBook,)}

    def plant(self, scene):
        book = scene.draw.choice(list(scene.world.all(Book)))
        shelf = scene.draw.choice([shelf for shelf in SHELVES if shelf != book.shelf])
        case = Case(book, title=book.title, shelf=shelf)
        case.want("book moved", book, shelf=shelf)
        return case

    def solve(self, request, desk):
        book = yield from desk.one(ListBooks(query=request["title"]), title=request["title"])
        desk.vet(book)
        yield MoveBook(book_id=book["book_id"], fields={"shelf": request["shelf"]})


class LibraryEnv(WorkflowEnv):
    roles = {"librarian": "a librarian", "visitor": "a visitor"}
    workflows = (Reshelve(),)
    apps = (
        App(
            name="catalogue",
            records={Book: "BK"},
            operations=(ListBooks, MoveBook),
            populate=populate,
            renames={"shelf": ("location", "place", "room")},
            grants={"librarian": (ListBooks, MoveBook), "visitor": (ListBooks,)},
        ),
    )
