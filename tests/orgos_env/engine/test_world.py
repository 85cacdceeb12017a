import pytest

from orgos_env.core import Draw
from orgos_env.engine import World
from tests.support.library import Book, populate


@pytest.fixture
def world():
    world = World({Book: "BK"}, Draw())
    populate(world, Draw())
    return world


@pytest.mark.parametrize("writer", [0, 1, 2])
def test_a_write_reaches_no_other_fork(world, writer):
    books = list(world.by_id(Book))
    worlds = [world, twin := world.fork(), twin.fork()]
    worlds[writer].update(books[0], shelf="roof")
    worlds[writer].create(Book("BK-0001", "New", "hall"))
    for at, each in enumerate(worlds):
        assert each.by_id(Book) == sorted(each.all(Book))
        assert (each.by_id(Book) == books) == (at != writer)


def test_the_order_by_id_follows_every_write(world):
    for number in range(3):
        world.by_id(Book)
        world.put(Book(f"BK-000{number}", "New", "hall"))
        assert world.by_id(Book) == sorted(world.all(Book))


def test_an_unknown_field_is_named(world):
    with pytest.raises(ValueError, match="Book has no field 'colour'"):
        world.update(world.by_id(Book)[0], colour="red")
