from collections.abc import Mapping
from typing import Any

from orgos_env.enterprise.authoring import Case, Rule, Scene
from orgos_env.enterprise.master import planting, policies
from orgos_env.enterprise.master.planting import Hardened
from orgos_env.enterprise.workflows import staffing
from orgos_env.enterprise.workflows.offboarding import Offboarding


class RoutedOffboarding(Hardened, Offboarding):
    """Who takes over each kind of work follows a drawn rule."""

    calls = 26
    procedure = (
        policies.EXACT,
        "Offboarding: give the leaver's accounts to their right owner, their issues that are not closed to the "
        "right engineer, and their unresolved tickets to other agents. Revoke every app, and complete their task.",
        staffing.AGENT_RULE,
    )
    rules = (policies.CAP, policies.COVER, policies.ROUTING)

    def owner(self, limits: Mapping[Rule, Any], territory: str) -> dict[str, str]:
        return policies.owner(limits, territory)

    def specialty(self, limits: Mapping[Rule, Any], component: str) -> str:
        return policies.specialty(limits, component)

    def plant(self, scene: Scene) -> Case:
        case = super().plant(scene)
        case.near_miss(
            case.subject[0], *planting.namesakes(scene, case.subject, "leaving", offboarding="open")
        )
        return case
