"""OrgOS's kind of workflow."""

from typing import ClassVar

from orgos_env.engine.authoring import workflow
from orgos_env.enterprise.app import Role
from orgos_env.enterprise.desk import Desk
from orgos_env.enterprise.scene import Scene


class Workflow(workflow.Workflow[Scene, Desk]):
    """One kind of request in OrgOS. The first line of a subclass's docstring describes the task."""

    role: ClassVar[Role]
