"""Pydantic models, decimals and a ledger. One task is a question."""

from collections import defaultdict
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field

from orgos_env import Problem, from_functions
from orgos_env.core import Refusal


class Account(BaseModel):
    number: str
    holder: str
    balance: Decimal
    frozen: bool = False
    pin: str = Field("0000", exclude=True)


class Bank(BaseModel):
    accounts: dict[str, Account]
    ledger: list[tuple[str, str, Decimal]] = []
    remarks: defaultdict[str, list] = defaultdict(list)


def accounts_of(bank, holder: str, status: str = "open"):
    """List someone's accounts.

    Args:
        holder: Their name.
        status: open, or all to include the frozen ones.
    """
    return (a for a in bank.accounts.values() if a.holder == holder and (status == "all" or not a.frozen))


def remarks(bank, number: Annotated[str, Field(description="The account's number.")]):
    """Read the remarks on an account."""
    return bank.remarks[number]


def transfer(bank, source: str, target: str, amount: Annotated[Decimal, Field(gt=0)]):
    """Move money.

    Args:
        source: The paying account's number.
        target: The receiving account's number.
        amount: In euros.
    """
    bank.accounts[source].balance -= amount
    bank.accounts[target].balance += amount
    if bank.accounts[source].balance < 0:
        raise Refusal("overdrawn", "There is too little in the account.")
    bank.ledger.append((source, target, amount))
    return bank.accounts[source].balance


def new_bank(rng):
    holders = rng.sample(["Noor", "Omar", "Pia", "Quinn", "Rosa"], 3)
    accounts = [
        Account(
            number=str(number),
            holder=holders[at % 3],
            balance=Decimal(rng.randrange(1, 10**6)) / 100,
            frozen=at > 8,
        )
        for at, number in enumerate(rng.sample(range(10**5, 10**6), 12))
    ]
    return Bank(accounts={each.number: each for each in accounts}), rng.choice(holders)


def build_sweep(rng):
    bank, holder = new_bank(rng)
    return Problem(bank, f"Empty {holder}'s open accounts into the fullest of them.", {"holder": holder})


def solve_sweep(tools, given):
    *others, fullest = sorted(tools.accounts_of(given["holder"]), key=lambda account: account.balance)
    for account in others:
        tools.transfer(account.number, fullest.number, account.balance)


def build_total(rng):
    bank, holder = new_bank(rng)
    return Problem(bank, f"How much does {holder} have in all, frozen accounts included?", {"holder": holder})


def solve_total(tools, given):
    return sum(account.balance for account in tools.accounts_of(given["holder"], status="all"))


TASKS = {"sweep": (build_sweep, solve_sweep), "total": (build_total, solve_total)}
BankEnv = from_functions("bank", [accounts_of, remarks, transfer], TASKS, unordered=["ledger"])
