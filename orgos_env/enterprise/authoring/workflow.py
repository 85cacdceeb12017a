"""OrgOS's kind of workflow."""

from typing import ClassVar

from orgos_env.engine.authoring import workflow
from orgos_env.engine.authoring.desk import Row
from orgos_env.enterprise.app import Role
from orgos_env.enterprise.authoring.desk import Desk
from orgos_env.enterprise.authoring.scene import Scene


class Workflow(workflow.Workflow[Scene, Desk]):
    """One kind of request in OrgOS. The first line of a subclass's docstring describes the task."""

    role: ClassVar[Role]

    def _workable(self, rows: list[Row], desk: Desk) -> list[Row]:
        """A stop on one of the rows excludes just that row from a sweep, and declines any other request."""
        if self.sweeps:
            return desk.unstopped(rows)
        for row in rows:
            desk.vet(row)
        return rows
