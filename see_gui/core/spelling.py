"""Inputs in the words that the form offers: Yes for a 1, and a code's label for the code."""

from dataclasses import dataclass, field

from engine.cases.casebase import CaseBase
from engine.cases.profile import profile
from engine.project.planned import Input, Uncertain
from see_gui.core import formats

YES_NO = {"Yes": 1.0, "No": 0.0}


@dataclass(frozen=True)
class Spelling:
    cases: CaseBase
    _is_yes_no: dict[str, bool] = field(default_factory=dict, compare=False)

    def __call__(self, name: str, value: Input | None) -> str:
        if isinstance(value, Uncertain):
            return "{} to {}, likely {}".format(*map(formats.an_input, (value.low, value.high, value.likely)))
        if name not in self.cases.frame:
            return formats.an_input(value)
        column = self.cases.column(name)
        answer = next((answer for answer, number in YES_NO.items() if number == value), None)
        if answer and name not in self._is_yes_no:
            self._is_yes_no[name] = profile(self.cases, column).is_yes_no
        return answer if answer and self._is_yes_no[name] else column.label(formats.an_input(value))
