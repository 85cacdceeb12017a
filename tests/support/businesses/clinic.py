"""Dataclasses, enums and dates. New ids come from a counter, and times from the clock."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import Enum
from typing import Literal

from orgos_env import Problem, from_functions


class Visit(Enum):
    CHECKUP = "checkup"
    VACCINE = "vaccine"
    SURGERY = "surgery"


@dataclass
class Pet:
    id: int
    name: str
    owner: str
    allergies: set[str] = field(default_factory=set)
    appointment_ids: list[int] = field(default_factory=list)


@dataclass
class Appointment:
    id: int
    pet: Pet
    day: date
    kind: Visit
    status: str = "draft"
    note: str = ""
    made_at: datetime | None = None


@dataclass
class Clinic:
    pets: list[Pet]
    appointments: list[Appointment]
    next_id: int


def find_pets(clinic: Clinic, owner: str) -> list[Pet]:
    """List an owner's pets.

    Args:
        owner: The owner's name.
    """
    return [pet for pet in clinic.pets if pet.owner == owner]


def book(
    clinic: Clinic, pet_id: int, day: date, kind: Visit = Visit.CHECKUP, note: str | None = None
) -> Appointment:
    """Draft an appointment.

    Args:
        clinic: The clinic.
        pet_id (int): The pet.
        day: The day of the visit.
        kind: What it is for.
        note: Anything that the vet
            should know.

    Returns:
        The draft.
    """
    clinic.next_id += 1
    (pet,) = [pet for pet in clinic.pets if pet.id == pet_id]
    assert isinstance(day, date)
    made = Appointment(clinic.next_id, pet, day, Visit[kind.name], note=note or "", made_at=datetime.now())
    clinic.appointments.append(made)
    pet.appointment_ids.append(made.id)
    return made


def set_status(
    clinic: Clinic, appointment_id: int, status: Literal["draft", "confirmed", "cancelled"]
) -> None:
    """Confirm or cancel an appointment.

    Args:
        appointment_id: The appointment.
        status: Its new status.
    """
    {each.id: each for each in clinic.appointments}[appointment_id].status = status


def add_allergies(clinic: Clinic, pet_id: int, allergies: set[str]) -> str:
    """Record allergies.

    Args:
        pet_id: The pet.
        allergies: What it must not be given.
    """
    pet = {pet.id: pet for pet in clinic.pets}[pet_id]
    pet.allergies |= allergies
    return f"{pet.name} has {len(pet.allergies)} allergies."


def new_clinic(rng, pets):
    owners = rng.sample(["Ines", "Jon", "Kofi", "Lena", "Mats"], 3)
    names = iter(
        rng.sample(["Rex", "Tom", "Bo", "Pip", "Uma", "Zed", "Kit", "Oz", "Lu", "Moe", "Gus", "Fig"], 12)
    )
    ids = iter(rng.sample(range(100, 999), 12))
    every = [Pet(next(ids), next(names), owner, {"nuts", "wool"}) for owner in owners for _ in range(pets)]
    first = Appointment(1, every[0], date(2031, 1, 5), Visit.SURGERY, "confirmed")
    every[0].appointment_ids.append(1)
    return Clinic(every, [first], 1)


def build_visits(rng, difficulty):
    """Book a visit for each of an owner's pets."""
    clinic = new_clinic(rng, {"easy": 1, "medium": 2}.get(difficulty, 3))
    owner, kind = rng.choice(clinic.pets).owner, rng.choice(list(Visit))
    day = date(2031, 3, 1) + timedelta(rng.randrange(200))
    request = f"Book and confirm a {kind.value} for each of {owner}'s pets, a week after {day:%d %B %Y}."
    return Problem(clinic, request, {"owner": owner, "kind": kind, "day": day})


def solve_visits(tools, given):
    for pet in tools.find_pets(given["owner"]):
        made = tools.book(pet.id, given["day"] + timedelta(7), given["kind"], note="Asked for by phone.")
        tools.set_status(made.id, "confirmed")


def build_allergies(rng):
    clinic = new_clinic(rng, 3)
    pet, found = rng.choice(clinic.pets), rng.sample(["pollen", "dust", "beef", "latex"], 2)
    request = f"{pet.owner}'s {pet.name} is allergic to {' and '.join(found)}."
    return Problem(clinic, request, (pet.owner, pet.name, found))


def solve_allergies(tools, given):
    owner, name, found = given
    pet = next(pet for pet in tools.find_pets(owner) if pet.name == name)
    return tools.add_allergies(pet.id, set(found))


FUNCTIONS = [find_pets, book, set_status, add_allergies]
TASKS = {"visits": (build_visits, solve_visits), "allergies": (build_allergies, solve_allergies)}
ClinicEnv = from_functions("clinic", FUNCTIONS, TASKS, free=["appointments.id", "note", "made_at"])
