from dataclasses import replace

from pydantic import Field

from orgos_env.core import Episode
from orgos_env.engine import Operation
from tests.support.library import Book, LibraryEnv


class AddVolume(Operation):
    """Lengthen a book's title, each time it is called."""

    book_id: str = Field(description="Book id.")
    volume: str = Field(description="Its number.")

    def apply(self, world):
        book = world.get(Book, self.book_id)
        return world.update(book, title=f"{book.title} {self.volume}")


class Env(LibraryEnv):
    (catalogue,) = LibraryEnv.apps
    operations = (*catalogue.operations, AddVolume)
    apps = (replace(catalogue, operations=operations, grants={"librarian": operations}),)


def test_repeating_a_timed_out_write_that_adds_up_is_safe_even_after_another():
    episode = Episode(Env.simulator, Env.simulator.key(0, None, "expert"))
    ledger = episode.state.ledger
    ledger.faults = {AddVolume: "timeout"}
    book = next(iter(ledger.world.all(Book)))
    first, second = (AddVolume(book_id=book.book_id, volume=volume) for volume in "12")
    assert "Repeating the same call is safe" in episode.step(first)["message"]
    episode.step(second)
    episode.step(first)
    assert ledger.world.latest(book).title == f"{book.title} 1 2"
