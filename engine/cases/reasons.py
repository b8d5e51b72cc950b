"""Why a column has its role, and why a row is not used. A project file stores the code, never the sentence."""

from engine.errors import listed, quoted

# {0} is the first detail, {name} the same in quotation marks, and {names} all of them as a list.
SENTENCES = {
    "verbatim": "{0}",
    # Columns
    "chosen": "You chose this.",
    "answered-afterwards": "You said that it is not known at the start.",
    "effort": "It holds what is estimated.",
    "duration": "It says how long the work took, which is estimated too.",
    "duration-end": "The time from {name} to this date is the duration, which is estimated too.",
    "name": "It identifies each row.",
    "identifier": "It is an identifier.",
    "counter": "It counts the rows, and starts again for each source.",
    "group": "Rows that share this identifier belong together.",
    "date": "It puts the projects in order of time.",
    "other-date": "Another column already puts the projects in order of time.",
    "end-date": "It says when the work ended.",
    "status": "It says how the work ended.",
    "free-text": "It is free text.",
    "empty": "It is empty.",
    "almost-empty": "It is almost empty.",
    "half-empty": "More than half empty.",
    "constant": "It has the same value in every row.",
    "forecast": "A figure that was set before the project started.",
    "fair": "Nothing suggests that it is unknown before a project starts.",
    "unchecked": "It came with a later import, and has not been checked.",
    "wrong-kind": "A column of this kind cannot be the {0}.",
    "replaced": "Another column is the {0}.",
    "named-duration": "Its name suggests how long the project took.",
    "named-defects": "Its name suggests defects that were found.",
    "named-productivity": "Its name suggests productivity, which is worked out from effort.",
    "named-against-plan": "Its name suggests how the project went against its plan.",
    "named-effort": "Its name suggests another measure of effort, or a part of it.",
    "named-cost": "Its name suggests a cost, which follows from effort.",
    "named-actual": "Its name suggests a figure that was recorded afterwards.",
    "copy": "It is a copy of effort, or effort in another unit.",
    "transform": "It rises and falls exactly with effort, so it looks calculated from it.",
    "part": "It is a part of effort: {names} add up to it.",
    "near-part": "It is a part of effort: {names} add up to nearly all of it.",
    "phase": "It looks like the effort of one phase.",
    "reveals": "Together with {names} it gives the effort away.",
    "twin": "It repeats {name}, which is known only afterwards.",
    "activity": "The tracker changes it while the work is done, or afterwards.",
    "spells-out": "Its cells contain the effort.",
    "repeats": "It only repeats {name}.",
    "with-sub-tasks": "It adds up another column over sub-tasks.",
    "wording": "Items that read alike may take alike.",
    # Rows
    "in-parent": "Counted in its story",
    "excluded": "You excluded it",
    "unusual": "Unusual effort",
    "duplicate": "Repeats another row",
    "repeat": "Repeats another row's {0} and effort",
    "unfinished": "Not finished: {0} is {1}",
    "incomplete": "Not finished: {0} is below {1}",
}


class Reason(str):
    """It reads as its sentence."""

    __slots__ = ("code", "details")
    code: str
    details: tuple[str, ...]

    def __new__(cls, code: str, *details: str) -> Reason:
        names = list(map(quoted, details))
        reason = super().__new__(
            cls, SENTENCES[code].format(*details, name="".join(names[:1]), names=listed(names))
        )
        reason.code, reason.details = code, details
        return reason

    def __getnewargs__(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.code, *self.details

    @classmethod
    def of(cls, text: str) -> Reason:
        return text if isinstance(text, Reason) else cls("verbatim", text)


CHOSEN_BY_USER = Reason("chosen")
