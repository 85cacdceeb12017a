"""The built-in workflows, a file each."""

from orgos_env.enterprise.workflows.ticket_triage import TicketTriage

WORKFLOWS = (TicketTriage(),)

ALIASES = {"A": "bug_fix", "B": "onboarding", "C": "churn_risk"}
