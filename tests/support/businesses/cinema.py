"""Nested lists, tuples as keys, a queue, and a request with many right answers."""

from collections import deque
from contextlib import suppress

from orgos_env import Problem, from_functions


def seats(cinema):
    """Show who has each seat, row by row."""
    return cinema["seats"]


def waiting(cinema):
    """Show the queue, first come first."""
    return cinema["queue"]


def give_seat(cinema, row: int, seat: int, guest: str):
    """Seat a guest from the queue.

    Args:
        row: From 0.
        seat: From 0.
        guest: Their name.
    """
    cinema["queue"].remove(guest)
    if cinema["seats"][row][seat]:
        raise ValueError("The seat is taken.")
    cinema["seats"][row][seat] = guest
    cinema["paid"][row, seat] = 7.1 + 0.1 * row
    cinema["takings"] += 7.1 + 0.1 * row
    return True


def move_to_front(cinema, guest: str):
    """Put a guest first in the queue.

    Args:
        guest: Their name.
    """
    cinema["queue"].remove(guest)
    cinema["queue"].appendleft(guest)


def new_cinema(rng):
    guests = [f"Guest {number}" for number in rng.sample(range(1000), 7)]
    places = rng.sample([*guests[:3], *[None] * 9], 12)
    return {
        "seats": [places[:4], places[4:8], places[8:]],
        "queue": deque(guests[3:]),
        "paid": {},
        "takings": 0.0,
    }


def free_seats(tools):
    return [(r, s) for r, row in enumerate(tools.seats()) for s, guest in enumerate(row) if not guest]


def build_in_turn(rng):
    return Problem(new_cinema(rng), "Give the first two in the queue the first two free seats, in turn.")


def solve_in_turn(tools, given):
    for guest, (row, seat) in zip(list(tools.waiting())[:2], free_seats(tools), strict=False):
        tools.give_seat(row, seat, guest)


def build_anywhere(rng):
    cinema = new_cinema(rng)
    guest = rng.choice(cinema["queue"])
    goals = {"seated": lambda cinema: any(guest in row for row in cinema["seats"])}
    return Problem(
        cinema, f"Seat {guest} anywhere.", guest, goals=goals, free=["give_seat.row", "give_seat.seat"]
    )


def solve_anywhere(tools, guest):
    for place in range(12):
        with suppress(ValueError):
            return tools.give_seat(*divmod(place, 4), guest)
    raise AssertionError("The cinema is full.")


def build_jump(rng):
    return Problem(new_cinema(rng), "Move the last in the queue to its front.")


TASKS = {
    "in_turn": (build_in_turn, solve_in_turn),
    "anywhere": (build_anywhere, solve_anywhere),
    "jump": (build_jump, lambda tools, _: tools.move_to_front(tools.waiting()[-1])),
}
CinemaEnv = from_functions("cinema", [seats, waiting, give_seat, move_to_front], TASKS)
