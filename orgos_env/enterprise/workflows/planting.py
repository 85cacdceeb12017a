"""Planting targets among records that differ from them only in what the briefing states."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from orgos_env.core import Calls, Shortcut
from orgos_env.engine.authoring.declining import ANY_REQUEST
from orgos_env.enterprise.apps import workday, zendesk
from orgos_env.enterprise.authoring import Desk, Row, Scene, Workflow
from orgos_env.enterprise.names import LAST_NAMES
from orgos_env.enterprise.records import PRIORITIES, Account, Employee, Issue, Ticket
from orgos_env.enterprise.words import Symptom

_PLACES = ("in the demo sandbox", "on staging", "for guest users")


class Hardened(Workflow):
    """A workflow as it is at `master`."""

    defeats = [Shortcut.USUAL_RULE, Shortcut.FIRST_HIT]
    page_limit = 6


class Sweep(Hardened):
    """One that works through a list of several pages."""

    sweeps = True
    defeats = [*Hardened.defeats, Shortcut.FIRST_PAGE]


def accounts(scene: Scene, **fields: Any) -> list[Account]:
    """A customer, and then three that a search for its name also finds."""
    account = scene.account(**fields)
    return [account, *(scene.account(name=f"{account.name} {word}") for word in ("Group", "Europe", "Labs"))]


def namesakes(scene: Scene, person: Employee, status: str, **fields: Any) -> list[str]:
    """The ids of three employees that a search for this one's name also finds."""
    ids = []
    for surname in (scene.unique(LAST_NAMES) for _ in range(3)):
        email = workday.address(f"{person.name.split()[0]}.{surname}")
        own = {
            "name": f"{person.name}-{surname}",
            "email": email,
            "agent_profile": person.agent_profile and email,
        }
        ids.append(scene.employee(person.department, status, **own | fields).employee_id)
    return ids


def similar(symptom: Symptom) -> list[Symptom]:
    """Other faults that a search for this one also finds."""
    return [symptom._replace(title=f"{symptom.title} {place}") for place in _PLACES]


def issue(scene: Scene, symptom: Symptom, **fields: Any) -> Issue:
    """An issue that is not closed, and otherwise like any of the company's."""
    usual = {
        "status": scene.draw.choice(("open", "in_progress")),
        "priority": scene.draw.choice((*PRIORITIES, "P1", "P2", "P2", "P3")),
        "customer_id": scene.draw.choice(scene.customers).account_id,
    }
    return scene.issue(symptom, **usual | fields)


def find_report(desk: Desk, customer: str, title: str) -> Calls[tuple[Row, Row]]:
    """A customer, and its ticket with this title."""
    account = yield from desk.find_account(customer)
    listing = zendesk.ListTickets(query=title, customer_id=account["account_id"])
    return account, (yield from desk.one(listing, subject=title))


def ages_around(scene: Scene, limit: int, count: int, over: int) -> list[int]:
    """Ages in days, oldest first, of which `over` have reached the limit. No gap shows where it lies."""
    steps = scene.draw.choices((1, 2), count + 1)
    ages = [-age for age in accumulate(steps)]
    shift = limit - ages[over] + scene.draw.integer(0, steps[over + 1] - 1)
    return [age + shift for age in ages[1:]]


def stop_one(scene: Scene, tickets: Sequence[Ticket]) -> list[Ticket]:
    """Mostly give one of the tickets a stop, which is in force half of the time. Returns those left to work on."""
    draw = scene.draw
    if not tickets or draw.chance(0.25):
        return list(tickets)
    chosen, in_force = draw.choice(tickets), draw.chance(0.5)
    scene.stop(chosen, draw.choice(ANY_REQUEST[:2]), in_force=in_force)
    return [ticket for ticket in tickets if not (in_force and ticket is chosen)]
