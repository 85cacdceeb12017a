"""What the company's product does, how it fails, and what its customers do."""

from typing import NamedTuple

TRADES = (
    "Logistics",
    "Foods",
    "Health",
    "Media",
    "Energy",
    "Retail",
    "Robotics",
    "Finance",
    "Travel",
    "Studios",
)

_FEATURES = {
    "billing": ("Invoice export", "Card payment", "Tax report", "Plan upgrade", "Refund form", "Usage meter"),
    "identity": (
        "Password reset",
        "SSO login",
        "User invite",
        "Role editor",
        "Session list",
        "Token renewal",
    ),
    "search": (
        "Keyword search",
        "Saved filter",
        "Tag browser",
        "Index rebuild",
        "Spell check",
        "Date picker",
    ),
    "mobile": ("Push alert", "Offline sync", "Photo upload", "Tablet view", "Barcode scan", "Voice memo"),
    "analytics": ("Sales chart", "Weekly digest", "Pivot table", "Funnel graph", "Heat map", "CSV download"),
    "platform": (
        "Webhook retry",
        "Audit trail",
        "Bulk import",
        "API gateway",
        "Nightly backup",
        "Status page",
    ),
}
_FAILURES = ("times out", "crashes", "hangs", "loses data", "is blank", "runs twice", "is slow")

COMPONENTS = tuple(_FEATURES)


class Symptom(NamedTuple):
    """A fault in the product, as a ticket or an issue would name it."""

    title: str
    component: str

    def variant(self) -> "Symptom":
        """Another fault, which a search for this one also finds."""
        return self._replace(title=f"{self.title} in the demo sandbox")


SYMPTOMS = tuple(
    Symptom(f"{feature} {failure}", component)
    for component, features in _FEATURES.items()
    for feature in features
    for failure in _FAILURES
)
