"""A loose goal in a user's OrgOS workflow is found, and a tight one passes."""

from operator import attrgetter
from typing import NamedTuple

import pytest
from pydantic import Field

from orgos_env import OrgOSEnv
from orgos_env.audit import audit
from orgos_env.enterprise import App, Case, Listing, Operation, Read, Role, Workflow


class Invoice(NamedTuple):
    invoice_id: str
    order: str
    dollars: int
    remark: str = ""


class CreditNote(NamedTuple):
    note_id: str
    invoice_id: str
    dollars: int


class ListInvoices(Listing):
    """List invoices."""

    def apply(self, world):
        columns = ("invoice_id", "order", "dollars")
        return self.page(world.all(Invoice), columns, attrgetter(*columns))


class IssueCredit(Operation):
    """Issue a credit note."""

    invoice_id: str = Field(description="Invoice id.")
    dollars: int = Field(description="The amount.")

    def apply(self, world):
        invoice_id = world.get(Invoice, self.invoice_id).invoice_id
        note = CreditNote(f"CN-{len(list(world.all(CreditNote))) + 1}", invoice_id, self.dollars)
        return Read.show(world.create(note))


def populate(world, draw):
    for order in draw.sample(range(10_000, 99_999), 8):
        world.put(Invoice(world.new_id(Invoice, draw), f"order {order}", draw.integer(20, 900)))


BILLING = App("billing", {Invoice: "INV", CreditNote: "CN"}, (ListInvoices, IssueCredit), populate)


class Loose(Workflow):
    """Credit an order in full."""

    role = Role.MANAGER
    calls = 2
    wordings = transfer_wordings = ("Credit {order} in full.",)
    checklist = {"Find the invoice": (ListInvoices,), "Credit it": (IssueCredit,)}

    def plant(self, scene):
        invoice = scene.draw.choice(list(scene.world.all(Invoice)))
        case = Case(invoice, order=invoice.order)
        case.permit_new(CreditNote)
        case.goal("credited", lambda world: any(self.counts(note, invoice) for note in world.all(CreditNote)))
        return case

    def counts(self, note, invoice):
        return True

    def solve(self, request, desk):
        invoice = yield from desk.one(ListInvoices(query=request["order"]))
        desk.vet(invoice)
        yield IssueCredit(invoice_id=invoice["invoice_id"], dollars=invoice["dollars"])


class Tight(Loose):
    """Credit an order in full."""

    def counts(self, note, invoice):
        return (note.invoice_id, note.dollars) == (invoice.invoice_id, invoice.dollars)


def audited(workflow):
    class Env(OrgOSEnv):
        apps = (*OrgOSEnv.apps, BILLING)
        workflows = (workflow,)

    return audit(Env, difficulties="medium", episodes=4)


@pytest.mark.parametrize("argument", ["invoice_id", "dollars"])
def test_any_credit_note_must_not_do(argument):
    report = audited(Loose())
    assert any(f"as {argument} in issue_credit succeeds" in finding.problem for finding in report.findings)


def test_the_right_credit_note_passes():
    report = audited(Tight())
    assert report.passed, report
