"""The estimate itself: the headline, the S-curve, the drivers and the analogues."""

from see_gui.charts.drivers import DriverBars
from see_gui.charts.s_curve import SCurve
from see_gui.core.context import Context
from see_gui.tabs.estimation.analogue_table import AnalogueTable
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.headline import Headline
from see_gui.tabs.estimation.view import View
from see_gui.widgets.basics import column, holder, split
from see_gui.widgets.empty_state import OrEmpty


class EstimateView(View):
    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        self.headline, self.curve, self.drivers = Headline(), SCurve(), DriverBars()
        self.analogues = AnalogueTable(context, forecasting)
        self._name = ""
        below = split(
            (split((self.curve, 370), (self.drivers, 580)), 270), (self.analogues, 180), vertical=True
        )
        self.reasons = OrEmpty(below)
        super().__init__(context, forecasting, holder(column(self.headline, (self.reasons, 1))))

    def refresh(self) -> None:
        estimate, planned, project = (
            self.forecasting.estimate,
            self.forecasting.planned,
            self.document.project,
        )
        if not self.can_show(estimate is not None) or estimate is None:
            return
        unit = project.cases.unit
        self.headline.show_estimate(estimate, planned.override, project, self.forecasting.rough_range.result)
        self.curve.show_range(
            estimate.standing(planned.override)[1], unit, keep_budget=planned.name == self._name
        )
        self.headline.schedule.show_outlook(
            self.forecasting.outlook, unit, is_expected=self.forecasting.expects_duration
        )
        if planned.inputs or planned.override or estimate.is_judgement:
            self.reasons.show_content()
        else:
            self.reasons.show_empty(
                "Tell it what you know",
                "Start with the first field on the left, and leave out what you don't know. The estimate follows each "
                "keystroke, with its reasons and the past projects behind it.",
            )
        for part in (self.drivers, self.analogues):
            part.setHidden(estimate.is_judgement)
        self.drivers.show_estimate(estimate, self.spelling)
        self.analogues.show_estimate(estimate, planned)
        self._name = planned.name
        if self.forecasting.failure and self.forecasting.outlook is None:
            self.can_show(False)
