"""Find columns whose values give the effort away, alone or together, whatever they are called."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.cases.reasons import Reason
from engine.runtime.arrays import Bools, Floats

_SAMPLE_ROWS = 2_000
_FEWEST_ROWS = 6
_MOST_ADDENDS = 60
_PAIR_BUDGET = 10_000_000  # cells compared when screening all pairs of columns
# A relation counts when it holds in most rows, to within what rounding a rate to two digits does.
_TOLERANCE = 0.02
_MOST, _LEAST = 0.6, 0.4
_NEARLY_ALL = 0.7


@dataclass(frozen=True)
class Leaks:
    reasons: dict[str, Reason]
    # Fair columns that reproduce effort exactly: then it is the effort that was calculated.
    calculated_from: tuple[str, ...] = ()


def _log(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))


def _share_constant(residuals: Floats, tolerance: float = _TOLERANCE) -> float:
    """The largest share of the residuals that lie within the tolerance of one value."""
    known = np.sort(residuals[~np.isnan(residuals)])
    within = np.searchsorted(known, known + 2 * tolerance, side="right") - np.arange(len(known))
    return float(within.max() / len(known)) if len(known) >= _FEWEST_ROWS else 0.0


def _beyond_chance(rows: int) -> float:
    """The share of rows in which an exact relation must hold. Few rows agree by chance more easily."""
    return max(_LEAST, 1 - rows / 60)


def rank_correlation(first: Floats, second: Floats) -> float:
    both = ~np.isnan(first) & ~np.isnan(second)
    if both.sum() < 3:
        return 0.0
    ranks = pd.DataFrame(np.column_stack([first[both], second[both]])).rank().to_numpy()
    return float(np.corrcoef(ranks.T)[0, 1]) if np.ptp(ranks, axis=0).all() else 0.0


def _is_fair(name: str) -> bool:
    return naming.is_size(name) or naming.is_forecast(name)


class _Search:
    def __init__(self, numbers: pd.DataFrame, effort: Floats) -> None:
        rows = np.argsort(effort, kind="stable")
        # Evenly through the efforts, then shuffled: the same cases whatever the order of the file.
        rows = np.random.default_rng(0).permutation(rows[:: -(-len(rows) // _SAMPLE_ROWS)])
        self.rows = rows
        self.names = sorted(map(str, numbers.columns))
        self.values = numbers[self.names].to_numpy(dtype=float)[rows]
        self.effort = effort[rows]
        self.logs, self.log_effort = _log(self.values), np.log(self.effort)
        self.reasons: dict[str, Reason] = {}
        self.calculated_from: tuple[str, ...] = ()

    def open_columns(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if name not in self.reasons]

    def copies(self) -> None:
        for place, name in enumerate(self.names):
            values = self.values[:, place]
            residuals = self.log_effort - self.logs[:, place]
            if _is_fair(name):
                if _share_constant(residuals, 0.005) > 0.9:
                    self.calculated_from = (name,)
            elif _share_constant(residuals, 0.005) >= _MOST:
                self.reasons[name] = Reason("copy")
            elif (~np.isnan(values)).sum() >= 12 and abs(rank_correlation(values, self.effort)) > 0.998:
                self.reasons[name] = Reason("transform")

    def _fit_within_effort(self, filled: Floats) -> Bools:
        is_within = (filled >= 0) & (filled <= self.effort[:, None] * 1.001)
        return np.asarray((is_within.mean(axis=0) > 0.95) & filled.any(axis=0))

    def parts(self) -> None:
        """Three or more columns that add up to effort, and lone phases that never exceed it."""
        filled = np.nan_to_num(self.values)
        within = self._fit_within_effort(filled)
        places = [place for place in self.open_columns() if within[place]]
        if 1 < len(places) <= len(self.effort) - 3:
            shares = filled[:, places] / self.effort[:, None]
            recorded = shares.any(axis=1)
            weights = np.linalg.lstsq(shares[recorded], np.ones(recorded.sum()), rcond=None)[0]
            addends = np.abs(weights - 1) < 0.2
            if (
                addends.sum() > 1
                and np.mean(np.abs(shares[recorded][:, addends].sum(axis=1) - 1) < _TOLERANCE) > _MOST
            ):
                names = [self.names[place] for place in np.array(places)[addends]]
                for name in (name for name in names if not _is_fair(name)):
                    self.reasons[name] = Reason("part", *names)
        for place in places:
            is_large = np.mean(filled[:, place] / self.effort) > 0.03
            if (
                naming.is_phase(self.names[place])
                and is_large
                and rank_correlation(filled[:, place], self.effort) > 0.5
            ):
                self.reasons.setdefault(self.names[place], Reason("phase"))

    def near_parts(self, outcomes: pd.DataFrame) -> None:
        """Time that nobody booked to an activity leaves the parts a little short, by a share that varies.

        Parts that were found out already, by their names or values, still count towards the sum.
        """
        filled = np.nan_to_num(np.column_stack([self.values, outcomes.to_numpy(dtype=float)[self.rows]]))
        names, shares = [*self.names, *map(str, outcomes.columns)], filled / self.effort[:, None]
        is_open = np.isin(np.arange(len(names)), self.open_columns())
        means, is_fair = shares.mean(axis=0), np.array(list(map(_is_fair, names)))
        may_be_part = self._fit_within_effort(filled) & ~is_fair & (means > 0.01) & (is_open | (means < 0.6))
        if not 1 < may_be_part.sum() <= _MOST_ADDENDS:
            return
        shares, names = shares[:, may_be_part], np.array(names)[may_be_part].tolist()
        means, is_open = means[may_be_part], is_open[may_be_part]

        def unevenness(kept: list[int]) -> float:
            sums = shares[:, kept].sum(axis=1)
            sums = sums[sums > 0]
            if not len(sums):
                return np.inf
            # Relative to the sum, or leaving out any part would seem to steady it.
            return float(np.abs(sums / np.median(sums) - 1).mean() + np.maximum(sums - 1, 0).mean())

        kept = list(range(len(names)))
        while len(kept) > 2:
            fewer = min(([n for n in kept if n != dropped] for dropped in kept), key=unevenness)
            if unevenness(fewer) > unevenness(kept):
                break
            kept = fewer
        sums = shares[:, kept].sum(axis=1)
        sums = sums[sums > 0]
        if (
            len(kept) > 1
            and len(sums) >= len(kept) + _FEWEST_ROWS
            and np.mean((sums > _NEARLY_ALL) & (sums < 1 + _TOLERANCE)) >= 0.85
        ):
            # Beside known parts that nearly make up the effort, any small number would seem to be another.
            least = 0 if is_open[kept].all() else 0.05
            parts = [names[n] for n in kept if is_open[n] and means[n] > least]
            self.reasons |= dict.fromkeys(parts, Reason("near-part", *(names[n] for n in kept)))

    def _forms(self) -> Iterator[tuple[Floats, Floats, Floats, bool]]:
        """(target, a, b, is_ratio) such that target - a - b is constant if two columns reveal effort."""
        logs, shares = self.logs, self.values / self.effort[:, None]
        for first, second in ((logs, logs), (logs, -logs), (-logs, -logs)):
            yield self.log_effort, first, second, True
        for scale in (1, -1, 0.01, -0.01):  # an overrun or a saving, as a fraction or a percentage
            yield self.log_effort, logs, _log(1 + scale * self.values), True
            yield self.log_effort, logs, -_log(1 + scale * self.values), True
        for sign in (1, -1):
            yield np.ones(len(shares)), shares, sign * shares, False

    def pairs(self) -> None:
        places = np.array(self.open_columns(), dtype=int)
        count = min(len(self.effort), max(_PAIR_BUDGET // max(len(places), 1) ** 2, 16), 400)
        for target, firsts, seconds, is_ratio in self._forms():
            left = (target[:count, None] - firsts[:count, places]).astype(np.float32)
            right = seconds[:count, places].astype(np.float32)
            if is_ratio:  # differences between rows cancel the unknown constant
                left, right = np.diff(left, axis=0), np.diff(right, axis=0)
            for first, second in self._screen(left, right):
                a, b = int(places[first]), int(places[second])
                if self._reveals(target, firsts[:, a], seconds[:, b], is_ratio):
                    self._blame(a, b)

    @staticmethod
    def _screen(left: Floats, right: Floats) -> Iterator[tuple[int, int]]:
        both = (~np.isnan(left)).T.astype(np.float32) @ (~np.isnan(right)).astype(np.float32)
        hits = np.zeros(both.shape, dtype=np.int16)
        for one, other in zip(left, right, strict=True):
            hits += np.abs(one[:, None] - other) <= 2 * _TOLERANCE
        np.fill_diagonal(hits, 0)
        shares = np.where(both >= _FEWEST_ROWS - 1, hits / np.maximum(both, 1), 0)
        likely = np.argwhere(shares >= _LEAST**2)
        for first, second in likely[np.argsort(-shares[tuple(likely.T)], kind="stable")][:200]:
            yield int(first), int(second)

    @staticmethod
    def _reveals(target: Floats, first: Floats, second: Floats, is_ratio: bool) -> bool:
        both: Bools = ~np.isnan(first + second)
        target, first, second = target[both], first[both], second[both]
        if is_ratio:
            together = _share_constant(target - first - second)
            alone = max(
                _share_constant(target - first, 2 * _TOLERANCE),
                _share_constant(target - second, 2 * _TOLERANCE),
            )
        else:
            together = float(np.mean(np.abs(target - first - second) < 0.002))
            alone = max(float(np.mean(np.abs(target - one) < 0.002)) for one in (first, second))
        return together >= _beyond_chance(len(target)) and together - alone > 0.3

    def _blame(self, a: int, b: int) -> None:
        """Of two columns that reveal effort, the derived one is not the size, has decimals, or predicts less."""
        if self.names[a] in self.reasons or self.names[b] in self.reasons:
            return
        pair = self.names[a], self.names[b]
        if all(map(_is_fair, pair)) and any(map(naming.is_forecast, pair)):
            self.calculated_from = pair
            return

        def innocence(place: int) -> tuple[bool, bool, bool, float]:
            values = self.values[:, place]
            is_whole = bool(np.all(np.nan_to_num(values) % 1 == 0))
            return (
                _is_fair(self.names[place]),
                not (values < 0).any(),
                is_whole,
                rank_correlation(values, self.effort),
            )

        derived, other = sorted((a, b), key=innocence)
        self.reasons[self.names[derived]] = Reason("reveals", self.names[other])

    def rates_over_sums(self) -> None:
        """Effort divided by a sum of other columns, such as added + changed + deleted."""
        places = [place for place in self.open_columns() if not np.isnan(self.values[:, place]).any()]
        for place in places if len(places) <= _MOST_ADDENDS else ():
            rate, others = self.values[:, place], [other for other in places if other != place]
            rows = rate > 0
            if (
                naming.is_forecast(self.names[place])
                or not (rate % 1).any()
                or rows.sum() < 4 * len(others) + 10
            ):
                continue
            shares = self.values[rows][:, others] * (rate / self.effort)[rows, None]
            misses = np.zeros(len(shares))
            for _ in range(4):  # refitting on the better rows ignores those where the rate is off
                best = misses <= np.quantile(misses, _MOST)
                weights = np.linalg.lstsq(shares[best], np.ones(best.sum()), rcond=None)[0]
                misses = np.abs(shares @ weights - 1)
            addends = [
                self.names[others[n]] for n in np.flatnonzero(np.abs(shares * weights).mean(axis=0) > 0.02)
            ]
            if (
                np.mean(misses < _TOLERANCE) >= _MOST
                and len(addends) > 1
                and np.std(self.logs[rows, place]) > 0.2
            ):
                self.reasons[self.names[place]] = Reason("reveals", *addends)

    def twins(self, outcomes: pd.DataFrame) -> None:
        """A column that repeats an outcome under another name is that outcome."""
        for name, outcome in outcomes.items():
            ratios = self.logs - _log(outcome.to_numpy(dtype=float)[self.rows])[:, None]
            for place in self.open_columns() if outcome.nunique() >= 2 * _FEWEST_ROWS else ():
                is_varied = len(np.unique(self.values[:, place])) >= 2 * _FEWEST_ROWS
                if (
                    is_varied
                    and not naming.is_forecast(self.names[place])
                    and _share_constant(ratios[:, place], 0.005) >= _beyond_chance(int(outcome.count()))
                ):
                    self.reasons[self.names[place]] = Reason("twin", str(name))

    def formula(self) -> None:
        """Effort that a product of several fair columns reproduces was calculated, not recorded."""
        places = [place for place in self.open_columns() if not np.isnan(self.logs[:, place]).any()]
        if self.calculated_from or not places or len(self.effort) < 2 * len(places) + 8:
            return
        design = np.column_stack([np.ones(len(self.effort)), self.logs[:, places]])
        powers = np.linalg.lstsq(design, self.log_effort, rcond=None)[0]
        if np.std(self.log_effort - design @ powers) < 0.01:
            self.calculated_from = tuple(
                self.names[p] for p, power in zip(places, powers[1:], strict=True) if abs(power) > 0.1
            )


def find_leaks(numbers: pd.DataFrame, outcomes: pd.DataFrame, effort: Floats) -> Leaks:
    """For cases with positive effort: their numeric features, and numbers that are known only afterwards."""
    if len(effort) < _FEWEST_ROWS or numbers.empty or np.std(np.log(effort)) < 2 * _TOLERANCE:
        return Leaks({})
    search = _Search(numbers, effort)
    with np.errstate(over="ignore", invalid="ignore"):
        search.copies()
        search.parts()
        search.near_parts(outcomes)
        search.pairs()
        search.rates_over_sums()
        search.twins(outcomes)
        search.formula()
    return Leaks(search.reasons, search.calculated_from)
