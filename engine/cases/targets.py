"""What can be estimated. Each target is learned from the column that has its role."""

from dataclasses import dataclass

from engine.cases.schema import Role


@dataclass(frozen=True)
class Target:
    role: Role
    title: str

    @property
    def name(self) -> str:
        """As estimates and project files give it."""
        return self.role.value


EFFORT = Target(Role.EFFORT, "Effort")
DURATION = Target(Role.DURATION, "Duration")
TARGETS = {target.name: target for target in (EFFORT, DURATION)}
