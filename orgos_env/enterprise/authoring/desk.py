"""The look-ups that OrgOS's reference solutions share."""

from orgos_env.core import Calls
from orgos_env.engine.authoring import desk
from orgos_env.engine.authoring.desk import Row
from orgos_env.enterprise.apps import salesforce, workday, zendesk


class Desk(desk.Desk):
    """An agent's working knowledge of the company: what the briefing said, and what results have shown since."""

    def find_account(self, name: str) -> Calls[Row]:
        return self.one(salesforce.ListAccounts(query=name), name=name)

    def find_employee(self, name: str) -> Calls[Row]:
        return self.one(workday.ListEmployees(query=name), name=name)

    def find_new_ticket(self, account: Row, symptom: str) -> Calls[Row]:
        return self.one(zendesk.ListTickets(query=symptom, customer_id=account["account_id"]), state="new")
