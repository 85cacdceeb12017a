"""A sound simulator with a search, pages and a rule: credit a customer's damaged delivery.

Its traps give the audit no near miss and no bystander, so the audit must find its own.
"""

import copy
from typing import Literal

from pydantic import Field

from orgos_env.core import (
    Action,
    Catalog,
    Grade,
    Observation,
    Refusal,
    Simulator,
    SimulatorEnv,
    Task,
)
from tests.support.bare import BareState

METHODS = ("card", "cheque", "voucher", "transfer")
PAGE = 2


class ListInvoices(Action):
    """List a customer's invoices."""

    kind = "read"

    customer: str = Field(description="The customer.")
    offset: int = Field(0, description="Rows to skip.")

    def apply(self, books):
        rows = [row for row in books.invoices.values() if row["customer"] == self.customer.upper()]
        end = self.offset + PAGE
        return {"rows": copy.deepcopy(rows[self.offset : end]), "next": end if end < len(rows) else None}


class ReadPolicy(Action):
    """Read how credit is paid."""

    kind = "read"

    def apply(self, books):
        return {"method": books.method}


class Credit(Action):
    """Issue a credit note."""

    prose = ("memo",)

    invoice_id: str = Field(description="The invoice.")
    dollars: int = Field(description="The amount.")
    method: Literal["card", "cheque", "voucher", "transfer"] = Field(description="How it is paid.")
    lines: list[str] = Field(default_factory=list, description="The lines that it covers.")
    notify: bool = Field(False, description="Whether the customer is told.")
    memo: str = Field("", description="For the file.")

    def apply(self, books):
        lines = sorted(line.upper() for line in self.lines)
        note = {"invoice_id": books.find(self.invoice_id), "lines": lines}
        books.notes.append(self.model_dump(exclude={"memo"}) | note)
        return {"credited": self.dollars}


class Void(Action):
    """Withdraw an invoice's credit notes."""

    invoice_id: str = Field(description="The invoice.")

    def apply(self, books):
        invoice_id = books.find(self.invoice_id)
        books.voided += [note for note in books.notes if note["invoice_id"] == invoice_id]
        books.notes = [note for note in books.notes if note["invoice_id"] != invoice_id]
        return {"voided": invoice_id}


class Books(BareState):
    step_limit = 12
    count = 8

    def __init__(self, key):
        draw = key.draw()
        self.given = f"C-{draw.integer(100, 999)}"
        self.briefing = f"Credit the damaged delivery of {self.given} in full, by the policy. Do not notify."
        self.method, damaged = self.draw_method(draw), self.draw_position(draw)
        self.invoices = {}
        for at, number in enumerate(draw.sample(range(1000, 10000), self.count)):
            facts = {"dollars": draw.integer(20, 900), "lines": [f"L-{number}1", f"L-{number}2"]}
            row = {"id": f"INV-{number}", "customer": self.given, "damaged": at == damaged}
            self.invoices[row["id"]] = row | facts
        target = list(self.invoices.values())[damaged]
        self.wanted = {"invoice_id": target["id"], "method": self.method, "notify": False}
        self.wanted |= {name: target[name] for name in ("dollars", "lines")}
        self.notes, self.voided = [], []

    def draw_method(self, draw):
        return draw.choice(METHODS)

    def draw_position(self, draw):
        return draw.integer(PAGE, self.count - 1)

    def find(self, invoice_id):
        if invoice_id.upper() not in self.invoices:
            raise Refusal("not_found", "There is no such invoice.")
        return invoice_id.upper()

    def right(self, note):
        return note == self.wanted

    def damage(self):
        return tuple(note["invoice_id"] for note in self.notes + self.voided if not self.right(note))

    def grade(self):
        done = any(map(self.right, self.notes))
        return Grade(float(done), 1.0, {"credited": done}, {}, damage=self.damage())

    def fork(self):
        twin = copy.copy(self)
        twin.notes, twin.voided = list(self.notes), list(self.voided)
        return twin


class Refund(Task):
    """Credit the damaged delivery."""

    name = "refund"

    def __init__(self, books=Books):
        self.books = books

    def build(self, key):
        return self.books(key)

    def solve(self, given):
        method, rows, offset = (yield ReadPolicy())["method"], [], 0
        while offset is not None:
            page = yield ListInvoices(customer=given, offset=offset)
            rows, offset = rows + page["rows"], page["next"]
        (row,) = (row for row in rows if row["damaged"])
        yield self.credit(row, method)

    def credit(self, row, method):
        values = {"dollars": row["dollars"], "lines": row["lines"], "notify": False, "memo": "Damaged."}
        return Credit(invoice_id=row["id"], method=method, **values)

    def operations(self, difficulty):
        return {"list_invoices", "read_policy", "credit"}


def billing(books=Books, task=Refund, **options):
    """An environment's class."""
    catalog = Catalog([ListInvoices, ReadPolicy, Credit, Void])
    simulator = Simulator("billing", 1, catalog, {"refund": task(books)}, ("medium",), **options)

    class Billing(SimulatorEnv):
        observation_type = Observation

    Billing.simulator = simulator
    return Billing


def problems(report, row):
    return " ".join(finding.problem for finding in report.findings if finding.row is row)
