"""The SHAP-Mixup paper's figures 4 to 6, and the weights that follow from them."""

import numpy as np
import pandas as pd

from engine.analyses.shap_analysis import ShapAnalysis
from see_gui.charts.chart import DASHED, Chart
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.recipe.settings import FAMILIES

MOST_FEATURES = 9


class _ShapChart(Chart):
    analysis: ShapAnalysis | None = None
    unit = ""

    def show_analysis(self, analysis: ShapAnalysis, unit: str) -> None:
        if analysis is not self.analysis or unit != self.unit:
            self.analysis, self.unit = analysis, unit
            self.redraw()

    def draw(self) -> None:
        if self.analysis:
            names = list(map(formats.readable, self.analysis.cases.names[:MOST_FEATURES]))
            self.name_rows(names)
            self.draw_features(self.analysis, names)

    def draw_features(self, analysis: ShapAnalysis, names: list[str]) -> None:
        raise NotImplementedError

    def describe_value(self, case: int, feature: int) -> str:
        assert self.analysis is not None
        cases = self.analysis.cases
        value = formats.an_input(cases.features[feature].decode(cases.values[case, feature]))
        effect = formats.signed(self.analysis.values[case, feature])
        return f"{self.analysis.names[case]}\n{formats.readable(cases.names[feature])} = {value}\n{effect} {self.unit}"


class WeightBars(_ShapChart):
    def draw_features(self, analysis: ShapAnalysis, names: list[str]) -> None:
        table, rows, (blue, orange, *_) = (
            analysis.table[: len(names)],
            np.arange(len(names)),
            colours().series,
        )
        total = analysis.table["Importance"].sum() or 1
        importance, spread, weight = (
            table["Importance"].to_numpy() / total,
            table["Spread"].to_numpy() / total,
            table["Weight"].to_numpy(),
        )
        self.x_axis.describe("Share of the total", write=formats.fine_percent)
        for values, offset, colour in (
            (importance, -0.39, blue),
            (spread, -0.13, colours().faint),
            (weight, 0.13, orange),
        ):
            self.bars(0 * values, values, rows + offset, rows + offset + 0.26, colour)
        self.explain(
            [("■", blue, "Importance"), ("■", colours().faint, "Its spread"), ("■", orange, "Final weight")]
        )
        self.frame([0, 1.05 * max(*importance, *spread, *weight)], [-0.5, len(names) - 0.5], 0)

        def describe(spot: int) -> str:
            figures = " ± ".join(formats.measure(table[name][spot]) for name in ("Importance", "Spread"))
            return f"{names[spot]}\nImportance {figures} {self.unit}\nWeight {formats.percent(weight[spot])}"

        self.hover(np.full(len(rows), np.nan), rows, describe)


def _swarm(values: np.ndarray, reach: float) -> np.ndarray:
    """Offsets that stack points with about the same value above and below each other."""
    bins = np.round(values / (reach or 1) * 50)
    place = pd.Series(bins).groupby(bins).cumcount().to_numpy()
    offsets = (place + 1) // 2 * np.where(place % 2, 1.0, -1.0)
    return np.asarray(0.38 * offsets / max(np.abs(offsets).max(), 6))


class Beeswarm(_ShapChart):
    def draw_features(self, analysis: ShapAnalysis, names: list[str]) -> None:
        palette, step = colours(), -(-len(analysis.names) // 200)
        values, heights = analysis.values[::step, : len(names)], analysis.heights[::step, : len(names)]
        y = np.column_stack([row + _swarm(one, np.abs(values).max()) for row, one in enumerate(values.T)])
        self.x_axis.describe(formats.with_unit("Effect on effort", self.unit))
        self.line([0, 0], [-0.5, len(names) - 0.5], palette.faint, width=1, style=DASHED)
        low, high = heights < 1 / 3, heights > 2 / 3
        groups = (
            (~low & ~high, palette.faint, "Middle, or a category"),
            (low, palette.series[0], "Low value"),
            (high, palette.series[1], "High value"),
        )
        for chosen, colour, _ in groups:
            self.dots(values[chosen], y[chosen], colour, size=5)
        self.explain([("●", colour, text) for _, colour, text in (groups[1], groups[0], groups[2])])
        self.frame(values.ravel(), [-0.5, len(names) - 0.5], 0.02)
        self.hover(
            values.ravel(),
            y.ravel(),
            lambda spot: self.describe_value(spot // len(names) * step, spot % len(names)),
        )


class CaseHeatmap(_ShapChart):
    def draw_features(self, analysis: ShapAnalysis, names: list[str]) -> None:
        palette, values = colours(), analysis.values[:, : len(names)]
        reach = float(np.quantile(np.abs(values), 0.97))
        self.x_axis.describe(
            "Cases, from least to most effort", whole=True, write=lambda place: formats.number(place + 1)
        )
        self.heatmap(values.T, -reach, reach, [palette.series[0], palette.surface, palette.series[1]])
        self.explain([("■", palette.series[0], "Lowers effort"), ("■", palette.series[1], "Raises effort")])
        self.frame([-0.5, len(values) - 0.5], [-0.5, len(names) - 0.5], 0)
        cases, features = np.divmod(np.arange(values.size), len(names))
        self.hover(cases, features, lambda spot: self.describe_value(*divmod(spot, len(names))))


class FamilyHeatmap(_ShapChart):
    shares: pd.DataFrame | None = None

    def show_shares(self, shares: pd.DataFrame | None) -> None:
        if shares is not self.shares:
            self.shares = shares
            self.redraw()

    def draw_features(self, analysis: ShapAnalysis, names: list[str]) -> None:
        families = list(FAMILIES.values())
        self.x_axis.describe(
            "Model family",
            names=[name.replace("Gradient b", "B").replace("Random f", "F") for name in families],
        )
        self.frame([-0.5, len(families) - 0.5], [-0.5, len(names) - 0.5], 0)
        if self.shares is None:
            return
        shares = self.shares.reindex(analysis.cases.names[: len(names)]).fillna(0).to_numpy()
        self.heatmap(
            shares, 0, 1.8 * shares.max(), [colours().surface, colours().series[0]]
        )  # pale enough for text
        rows, columns = np.divmod(np.arange(shares.size), shares.shape[1])
        self.notes(columns, rows, list(map(formats.percent, shares.flat)), side=0)
        self.hover(
            columns,
            rows,
            lambda spot: (
                f"{names[rows[spot]]}\n{families[columns[spot]]}: {formats.percent(shares.flat[spot])}"
            ),
        )
