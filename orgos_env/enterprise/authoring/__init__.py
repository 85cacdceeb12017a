"""What OrgOS's workflows are written with: the engine's parts, with what concerns its four apps."""

from orgos_env.engine import Request, Rule
from orgos_env.engine.authoring.desk import Row
from orgos_env.enterprise.app import Role
from orgos_env.enterprise.authoring.case import Case
from orgos_env.enterprise.authoring.desk import Desk
from orgos_env.enterprise.authoring.scene import Scene
from orgos_env.enterprise.authoring.workflow import Workflow

__all__ = ["Case", "Desk", "Request", "Role", "Row", "Rule", "Scene", "Workflow"]
