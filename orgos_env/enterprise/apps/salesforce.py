"""Salesforce: accounts, and the opportunity that each one has."""

from operator import attrgetter, itemgetter

from pydantic import Field

from orgos_env.core import Draw, Result
from orgos_env.engine import FieldWrite, Listing, Operation, Read, World
from orgos_env.enterprise.app import App, Role
from orgos_env.enterprise.apps.workday import employee_at
from orgos_env.enterprise.names import FOUNDERS
from orgos_env.enterprise.records import DEAL_STAGES, TIERS, Account, Employee, Health, Territory
from orgos_env.enterprise.words import TRADES

ANNUAL_REVENUES = tuple(range(5_000, 250_000, 1_000))
DEAL_AMOUNTS = tuple(range(1_000, 20_000, 100))

_COLUMNS = Account._fields[: Account._fields.index("arr")]
_row = itemgetter(slice(len(_COLUMNS)))


class ListAccounts(Listing):
    """List customer accounts."""

    health: Health | None = Field(default=None, description="Filter.")
    territory: Territory | None = Field(default=None, description="Filter.")
    owner: str | None = Field(default=None, description="Email.")

    def apply(self, world: World, /) -> Result:
        return self.page(
            world.all(Account),
            _COLUMNS,
            _row,
            health=self.health,
            territory=self.territory,
            owner=self.owner,
        )


class GetAccount(Read):
    """Read an account."""

    account_id: str = Field(description="Account id.")

    def apply(self, world: World, /) -> Result:
        return self.show(world.get(Account, self.account_id), *_COLUMNS, "arr", "churn_risk", "notes")


class GetOpportunity(Read):
    """Read an account's deal."""

    account_id: str = Field(description="Account id.")

    def apply(self, world: World, /) -> Result:
        return self.show(world.get(Account, self.account_id), "deal_stage", "amount", "approved_amount")


class UpdateDealStage(FieldWrite):
    """Move an account's deal to a stage."""

    takes = {"deal_stage": DEAL_STAGES}

    account_id: str = Field(description="Account id.")
    fields: dict[str, str] = Field(description="deal_stage, by its current name.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Account, self.account_id), **self.fields)


class FlagChurnRisk(Operation):
    """Flag an account as likely to leave."""

    prose = ("reason",)

    account_id: str = Field(description="Account id.")
    reason: str = Field(description="Why.")

    def apply(self, world: World, /) -> Result:
        return world.update(world.get(Account, self.account_id), churn_risk=True)


class AssignAccountOwner(FieldWrite):
    """Set an account's owner."""

    takes = {"owner": ()}

    account_id: str = Field(description="Account id.")
    fields: dict[str, str] = Field(description="owner (an email), by its current name.")

    def apply(self, world: World, /) -> Result:
        account = world.get(Account, self.account_id)
        return world.update(account, owner=employee_at(world, self.fields["owner"]).email)


class LogInteraction(Operation):
    """Add a note to an account."""

    prose = ("note",)

    account_id: str = Field(description="Account id.")
    note: str = Field(min_length=1, description="Text.")

    def apply(self, world: World, /) -> Result:
        account = world.get(Account, self.account_id)
        world.update(account, notes=(*account.notes, self.note))
        return {"account_id": account.account_id, "noted": True}


def _populate(world: World, draw: Draw, count: int = 30) -> None:
    reps = [person for person in world.all(Employee) if person.department == "sales" and person.manager_id]
    owners = draw.choices(reps, count)
    world.fill(
        Account,
        world.new_ids(Account, count, draw),
        map(" ".join, zip(draw.sample(FOUNDERS, count), draw.choices(TRADES, count), strict=True)),
        draw.choices(TIERS, count),
        map(attrgetter("territory"), owners),
        draw.choices(("green", "green", "green", "yellow", "yellow", "red"), count),
        map(attrgetter("email"), owners),
        draw.choices(ANNUAL_REVENUES, count),
        draw.choices(DEAL_STAGES, count),
        draw.choices(DEAL_AMOUNTS, count),
    )


_ACCOUNT_READS = (ListAccounts, GetAccount)
_ALL_BUT_DEALS = (*_ACCOUNT_READS, GetOpportunity, FlagChurnRisk, AssignAccountOwner, LogInteraction)

APP = App(
    name="salesforce",
    records={Account: "ACC"},
    operations=(*_ALL_BUT_DEALS, UpdateDealStage),
    populate=_populate,
    renames={
        "deal_stage": ("pipeline_stage", "stage", "sales_phase"),
        "health": ("account_health", "risk_score", "health_rating"),
        "owner": ("account_owner", "rep_email", "managed_by"),
        "arr": ("annual_recurring_revenue", "arr_usd", "yearly_revenue"),
    },
    grants={Role.SUPPORT: _ALL_BUT_DEALS, Role.ENGINEER: _ACCOUNT_READS},
    irreversible={"deal_stage": ("won", "lost")},
    binding=("owner", "approved_amount"),
)
