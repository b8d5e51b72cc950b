"""The time entries and sub-tasks behind a case base's sums. With them, a later file's new time is told from known."""

from msgspec import Struct


class Timesheet(Struct, frozen=True):
    """Those of one file's entries that count. `tasks` to `details` have a value for each."""

    file: str  # "" if it was pasted
    detailed_by: tuple[str, ...]  # the headings of what `details` digests, such as the start time
    tasks: tuple[str, ...]  # as keys
    people: tuple[str, ...]
    dates: tuple[float | None, ...]  # seconds since 1970
    hours: tuple[float | None, ...]
    details: tuple[int, ...]

    def __post_init__(self) -> None:
        if len(set(map(len, (self.tasks, self.people, self.dates, self.hours, self.details)))) > 1:
            raise ValueError("a timesheet's entries are incomplete")


class Bookings(Struct, frozen=True):
    timesheets: tuple[Timesheet, ...] = ()
    parents: dict[str, str] = {}  # by key: the story in which a sub-task's time counts
    shares: dict[
        str, dict[str, float]
    ] = {}  # by key and column: the sub-task's own part of that story's times
    are_cases: bool = False  # whether the sums are the cases themselves, and were not joined to a list
