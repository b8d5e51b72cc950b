"""The basis of estimate for one planned project."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from engine.cases.descriptions import Describer, Description, size_noun
from engine.cases.profile import profile
from engine.errors import counted, listed
from engine.estimation.design_to_cost import CostOfScope
from engine.estimation.forecaster import Forecaster
from engine.estimation.outlook import Odds, Outlook, outlooks, timings
from engine.estimation.plan import estimate_all
from engine.estimation.scheduler import Scheduler
from engine.estimation.what_if import WhatIf
from engine.project.estimate import Analogue
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.runtime.memo import Memo
from engine.runtime.progress import Progress
from see_gui.core import formats, odds_sentences, sentences
from see_gui.core.spelling import Spelling
from see_gui.report import basis, drawings
from see_gui.report.basis import say
from see_gui.report.blocks import (
    HALF,
    WIDTH,
    Block,
    Bullets,
    Callout,
    Figures,
    Heading,
    Paragraph,
    Report,
    Rest,
    Table,
    Tile,
    Tiles,
)

_ON_FIRST_PAGE, _MOST_ANALOGUES, _MOST_INPUTS, _FIRST_CAUTIONS = 14, 40, 60, 4
_ADJUSTED = "Adjusted is what each took, corrected for how this project differs."
_LIMITS = (
    "The estimate assumes that this project is run, and its effort recorded, as the past ones were.",
    "One project in five ends outside the 80% range. Growth of scope is covered only as far as the history had it.",
    "The drivers show what went with effort in the past. They do not prove that changing an input changes effort.",
)


def _about(analogue: Analogue, description: Description) -> str:
    differs = f"Differs in {', '.join(map(formats.readable, analogue.differs_in))}" * bool(
        analogue.differs_in
    )
    return " · ".join(filter(None, [description.text, differs]))


@dataclass(frozen=True, eq=False)
class _Writer:
    project: Project
    outlook: Outlook
    odds: Odds
    spelling: Spelling

    @property
    def unit(self) -> str:
        return self.project.cases.unit

    def _headline(self) -> Iterator[Block]:
        outlook, unit, efforts = self.outlook, self.unit, self.outlook.efforts
        kind = "Judgement" if outlook.estimate.is_judgement else odds_sentences.quantity(unit)
        span = formats.span(efforts.at(0.1), efforts.at(0.9))
        main = Tile(f"{kind} (50/50)", formats.short(outlook.estimate.effort, unit), f"80% range {span}")
        schedule = odds_sentences.schedule_figures(outlook)
        tiles = [
            Tile(name, figure, span if name == "Finish" else f"80% range {span}")
            for name, (figure, span) in schedule.items()
        ]
        safe = [
            Tile("P80 budget", formats.short(efforts.at(0.8), unit), "An 80% chance of being enough"),
            Tile("Expected", formats.short(efforts.expected, unit), "The figure to add up"),
        ]
        leading = [main, *tiles, *safe][: max(3, 1 + len(tiles))]
        yield Tiles(leading, is_leading=True)
        if second := list(self._chances()) or [one for one in safe if one not in leading]:
            yield Tiles(second if len(second) > 1 or safe[0] in (*leading, *second) else [*second, safe[0]])

    def _chances(self) -> Iterator[Tile]:
        outlook, odds, planned = self.outlook, self.odds, self.outlook.planned
        if planned.override and (chance := outlook.chance_of_override) is not None:
            yield Tile(
                "Override",
                formats.exact(outlook.figure, self.unit),
                f"Chance of being enough: {formats.chance(chance)}",
            )
        if odds.budget and odds.chance_budget is not None:
            yield Tile(
                "Chance within budget",
                formats.chance(odds.chance_budget),
                f"Budget {formats.exact(odds.budget, self.unit)}",
            )
        if odds.deadline is not None and odds.chance_deadline is not None:
            limit = (
                formats.day(planned.terms.due)
                if planned.terms.due
                else f"{formats.number(odds.deadline, 3)} {outlook.scale.label}"
            )
            yield Tile("Chance on time", formats.chance(odds.chance_deadline), f"Deadline {limit}")
        if odds.chance_both is not None:
            yield Tile("Chance of both", formats.chance(odds.chance_both), "Joint confidence level")

    def _verdict(self, scope: CostOfScope | None) -> Iterator[Block]:
        outlook, estimate, unit, planned = (
            self.outlook,
            self.outlook.estimate,
            self.unit,
            self.outlook.planned,
        )
        p80 = formats.short(outlook.efforts.at(0.8), unit)
        yield say(
            f"The outcome is as likely to be above {formats.short(estimate.effort, unit)} as below. "
            f"A budget of {p80} (the P80) has an 80% chance of being enough.",
            sentences.accuracy(estimate).replace("your history", "this history"),
            "" if estimate.is_judgement else sentences.prices(self.project.cases),
            sentences.equivalents(estimate.effort, unit, self.project.conversions),
        )
        if planned.override:
            chance = formats.chance(outlook.chance_of_override or 0)
            yield say(
                f"The estimate was overridden to {formats.exact(outlook.figure, unit)}: {planned.override.reason}.",
                f"The range does not move with it, and the chance that this figure is enough is {chance}.",
            )
        bought = odds_sentences.buys(scope.bought_by(self.odds.budget)) if scope and self.odds.budget else ""
        if (
            odds := say(
                *odds_sentences.shortfalls(outlook, self.odds, unit),
                odds_sentences.joint_level(outlook, unit),
                bought,
            )
        ).text:
            yield odds

    def summary(self, scope: CostOfScope | None, cautions: Sequence[str]) -> Iterator[Block]:
        outlook, estimate, override = self.outlook, self.outlook.estimate, self.outlook.planned.override
        if title := self.project.title_of(outlook.planned):
            yield Paragraph(title, is_muted=True)
        yield from self._headline()
        yield from self._verdict(scope)
        if cautions:
            yield Callout(
                "Reasons for caution" if estimate.is_supported else sentences.UNSUPPORTED,
                cautions[:_FIRST_CAUTIONS],
            )
        beside = [drawings.joint_cloud(outlook, self.odds, self.unit)] if outlook.cloud else []
        beside = beside or ([drawings.drivers(estimate, self.spelling, HALF)] if estimate.drivers else [])
        curve = drawings.budget_curve(
            outlook.efforts,
            self.unit,
            self.odds.budget,
            override.effort if override else None,
            HALF if beside else WIDTH,
        )
        yield Figures([curve, *beside])
        if estimate.analogues:
            yield Heading("The past projects behind it")
            yield replace(self._analogues(), lead=_ON_FIRST_PAGE, note=_ADJUSTED)

    def _analogues(self) -> Table:
        shown: list[Analogue] = sorted(self.outlook.estimate.analogues, key=lambda one: -one.weight)[
            :_MOST_ANALOGUES
        ]
        describer = Describer.of(self.project.cases)
        about, noun = (
            [describer.describe(one.case) for one in shown],
            describer.size and size_noun(describer.size),
        )
        columns = {
            "Past project": [one.name for one in shown],
            "Year": [str(one.year or "") for one in about],
            noun[0].upper() + noun[1:] if noun else "Size": [
                formats.measure(one.size) if one.size else "" for one in about
            ],
            formats.with_unit("Actual", self.unit): [
                formats.short(one.effort) if one.effort >= 1e5 else formats.measure(one.effort)
                for one in shown
            ],
            formats.with_unit("Duration", self.outlook.scale.label): [
                formats.amount(one.duration) if one.duration else "" for one in about
            ],
            "Adjusted": [formats.short(one.adjusted_effort) for one in shown],
            "Similarity": [formats.percent(one.similarity) for one in shown],
            "Weight": [f"{formats.fixed(100 * one.weight, 1)}%" for one in shown],
        }
        return Table.of(columns, details=list(map(_about, shown, about, strict=True)))

    def inputs(self, order: Sequence[str]) -> Iterator[Block]:
        cases, planned = self.project.cases, self.outlook.planned
        known = [profile(cases, cases.column(name)) for name in order if name in planned.inputs]
        unknown, shown = (
            [formats.readable(name) for name in order if name not in planned.inputs],
            known[:_MOST_INPUTS],
        )
        if not known and planned.judgement:
            return
        yield Heading("Inputs")
        columns = {
            "Input": [formats.with_unit(one.column.name, one.column.unit) for one in shown],
            "This project": [
                self.spelling(one.column.name, planned.inputs[one.column.name]) for one in shown
            ],
            "In the history": [
                counted(len(one.choices), "value") * bool(one.choices)
                if one.lowest is None
                else "Yes or no"
                if one.is_yes_no
                else f"{formats.an_input(one.lowest)} to {formats.an_input(one.highest)}"
                for one in shown
            ],
        }
        if shown:
            yield Table.of(columns, words=list(columns))
        if len(known) > len(shown):
            yield Paragraph(f"And {len(known) - len(shown)} more, which matter least.", is_muted=True)
        if unknown and not planned.judgement:
            yield Paragraph(f"Not known, which the range allows for: {listed(unknown, 5)}.", is_muted=True)

    def remarks(self) -> Iterator[Block]:
        planned = self.outlook.planned
        if judgement := planned.judgement:
            yield Heading("The judgement")
            points = {formats.with_unit(odds_sentences.quantity(self.unit), self.unit): judgement.effort}
            points |= (
                {formats.with_unit("Duration", self.outlook.scale.label): judgement.duration}
                if judgement.duration
                else {}
            )
            figures = {
                name.title(): [formats.exact(getattr(one, name)) for one in points.values()]
                for name in ("low", "likely", "high")
            }
            yield Table.of({"Judged": list(points), **figures})
            yield say(f"Basis: {judgement.reason}." * bool(judgement.reason), basis.THREE_POINTS)
        if planned.notes or planned.left_out:
            yield Heading("Assumptions and notes")
            yield from map(Paragraph, filter(None, planned.notes.splitlines()))
            yield Bullets(
                [f"{one.name} was left out as an analogue: {one.reason}" for one in planned.left_out]
            )

    def appendix(self) -> Rest:
        count = self.outlook.estimate.analogue_count
        is_all = count <= _MOST_ANALOGUES
        return Rest(
            f"Appendix: {'the other analogues' if is_all else f'the next analogues by weight, of {count:,} in all'}"
        )


def project_report(
    project: Project,
    planned: PlannedProject,
    forecaster: Forecaster | None,
    scheduler: Scheduler | None,
    memo: Memo,
    progress: Progress,
) -> Report:
    cases, today, estimates = (
        project.cases,
        date.today(),
        estimate_all(project, [planned], forecaster, progress),
    )
    (outlook,) = outlooks(project, [planned], estimates, timings(project, [planned], scheduler, progress))
    writer, estimate = _Writer(project, outlook, outlook.odds(today), Spelling(cases)), outlook.estimate
    if forecaster is None or planned.judgement:
        rest = [
            *writer.remarks(),
            *writer.inputs([one.name for one in cases.features]),
            basis.provenance(project, uses_history=False),
        ]
        return Report(
            "Basis of estimate", planned.name, formats.day(today), list(writer.summary(None, ())), rest
        )
    what_if = WhatIf(forecaster, cases, planned, progress)
    others, disagreeing = what_if.cross_check(estimate.effort, memo)
    check = sentences.cross_check(others, disagreeing, cases.unit)
    cautions = [
        *[basis.SYNTHETIC] * cases.is_synthetic,
        *estimate.own_cautions,
        *estimate.history_cautions,
        *(outlook.duration.cautions if outlook.duration else ()),
    ]
    cautions = [formats.with_readable_names(one, cases.frame) for one in cautions] + [check] * bool(
        disagreeing
    )
    scope = CostOfScope.of(forecaster, cases, planned, progress) if planned.terms.budget else None
    details: list[Block] = [*writer.inputs(forecaster.order), *writer.remarks(), Heading("What drives it")]
    details += (
        [Figures([drawings.drivers(estimate, writer.spelling, WIDTH)])]
        if outlook.cloud and estimate.drivers
        else []
    )
    if responses := what_if.tornado():
        details.append(Figures([drawings.tornado(responses, estimate.effort, writer.spelling)]))
        details.append(
            Paragraph(
                "Each input goes from a low to a high value in the history, or across the span that was given.",
                is_muted=True,
            )
        )
    details += [*basis.trend(project), *basis.method(project, forecaster, scheduler, check)]
    details += [
        Heading("Limits"),
        Bullets([*cautions[_FIRST_CAUTIONS:], *_LIMITS]),
        basis.provenance(project, uses_history=True),
    ]
    return Report(
        "Basis of estimate",
        planned.name,
        formats.day(today),
        list(writer.summary(scope, cautions)),
        [*details, writer.appendix()],
    )
