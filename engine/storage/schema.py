"""What a project file holds, field by field. docs/project-file.md describes it.

These types belong to the file, so the app's own can change without changing what is stored. Fields are copied to
and from the app's types by name, and those check the values. A field that is added after a release needs a default.
Any other change needs a new FORMAT_VERSION and a step in `migrations`.
"""

from datetime import date
from typing import Annotated

from msgspec import Meta, Struct, field

from engine.tables.limits import MAX_COLUMNS, MAX_ROWS

FORMAT_VERSION = 2
Id = Annotated[int, Meta(ge=0, lt=2**53)]
Value = float | str


class Record(Struct, forbid_unknown_fields=True):
    pass


# The case base


class Reason(Record):
    code: str  # of engine.cases.reasons
    details: list[str] = []


class Column(Record):
    name: str
    kind: str
    role: str
    reason: Reason
    unit: str
    labels: list[tuple[str, str]]
    heading: str = ""
    finished: list[str] = []
    direction: str = "auto"


class Cells(Record):
    column: Column
    levels: list[str]
    # Numbers, seconds since 1970, positions in `levels`, or text; null for a gap.
    values: list[float | int | str | None]


class FormerCells(Record):
    name: str  # of the column now
    ids: list[Id]
    cells: Cells


class RowFilter(Record):
    column: str
    test: str
    values: list[str]
    divisor: str | None


class Timesheet(Record):
    file: str
    detailed_by: list[str]
    tasks: list[str]
    people: list[str]
    dates: list[Annotated[float, Meta(ge=-62_135_596_800, le=253_402_300_799)] | None]
    hours: list[float | None]
    details: list[Id]


class Bookings(Record):
    timesheets: list[Timesheet] = []
    parents: dict[str, str] = {}
    shares: dict[str, dict[str, float]] = {}
    are_cases: bool = False


class Cases(Record):
    rows: Annotated[int, Meta(ge=0, le=MAX_ROWS)]
    columns: Annotated[list[Cells], Meta(min_length=1, max_length=MAX_COLUMNS)]
    exclusions: dict[int, Reason]
    ids: list[Id]
    filters: list[RowFilter]
    source: str
    is_synthetic: bool
    dismissed: list[str]
    prices: dict[Annotated[int, Meta(ge=0, le=9999)], Annotated[float, Meta(gt=1e-9, lt=1e12)]]
    edits: dict[str, dict[Id, Value | None]] = {}
    deleted: list[dict[str, Value]] = []
    former: list[FormerCells] = []
    next_id: Id = 0
    bookings: Bookings = field(default_factory=Bookings)


class Style(Record):
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    day_first: bool | None = None


class Source(Record):
    path: str
    holds: str
    headings: list[str]
    style: Style
    separator: str | None = None
    header_row: int | None = None
    kinds: dict[str, str] = {}
    units: dict[str, str] = {}
    lenient: list[str] = []
    convert_time: bool = False
    keeps_all_rows: bool = False
    parts: list[str] = []
    level: str | None = None
    sum_by: str | None = None
    is_summed: bool = False
    is_timesheet: bool = False


class Conversions(Record):
    hours_a_day: float
    days_a_month: float
    hourly_rate: float | None
    currency: str


# Settings


class Search(Record):
    method: str
    objective: str
    k: int
    pinned: list[str]
    barred: list[str]
    population: int
    generations: int
    crossover: float
    mutation: float | None
    runs: int
    may_enumerate: bool


class Mixup(Record):
    kind: str
    multiple: int
    alpha: float
    beta: float
    neighbours: int
    family: str
    is_guided: bool


class Weighting(Record):
    kind: str
    family: str
    background: int
    draws: int
    most_cases: int
    epsilon: float


class Recipe(Record):
    features: list[str] | None
    search: Search
    imputation: str
    mixup: Mixup
    weighting: Weighting
    scaling: str
    similarity: str
    rho: float
    k: int
    threshold: float | None
    adaptation: str
    local_family: str


class Settings(Record):
    recipe: Recipe
    search: Search
    saved_recipes: dict[str, Recipe]


class Protocol(Record):
    scheme: str
    folds: int
    repeats: int
    test_share: float
    train_on: RowFilter | None
    order_by: str | None


class EvaluationPlan(Record):
    protocol: Protocol
    methods: list[str]
    checks_ranges: bool


# Planned work, estimates and the ledger


class Uncertain(Record):
    low: float
    likely: float
    high: float


Input = Value | Uncertain


class FormerInput(Record):
    column: str
    kind: str
    value: Input


class LeftOut(Record):
    case: Id
    name: str
    reason: str


class Override(Record):
    effort: float
    reason: str


class ThreePoint(Record):
    low: float
    likely: float
    high: float


class Judgement(Record):
    effort: ThreePoint
    duration: ThreePoint | None
    reason: str


class Terms(Record):
    budget: float | None = None
    deadline: float | None = None
    due: date | None = None
    start: date | None = None
    priority: float | None = None


class Envelope(Record):
    budget: float | None = None
    capacity: float | None = None
    start: date | None = None
    due: date | None = None


class PlannedProject(Record):
    name: str
    inputs: dict[str, Input]
    left_out: list[LeftOut]
    override: Override | None
    notes: str
    scenario_of: str | None
    commitments: list[int]
    imported: dict[str, Input] | None = None
    imported_name: str = ""
    former: list[FormerInput] = []
    terms: Terms = field(default_factory=Terms)
    imported_terms: Terms = field(default_factory=Terms)
    judgement: Judgement | None = None
    imported_judgement: Judgement | None = None
    is_ticked: bool = True


class FinishedProject(Record):
    case: Id
    planned: PlannedProject
    scenarios: list[PlannedProject]


class Analogue(Record):
    name: str
    case: Id | None
    similarity: float
    effort: float
    adjusted_effort: float
    weight: float
    differs_in: list[str]
    parents: list[str]
    title: str = ""
    shared_words: list[str] = []


class Driver(Record):
    name: str
    value: Value | None
    before: float
    after: float


class Range(Record):
    curve: list[float]
    expected: float


class Estimate(Record):
    input_digest: str
    name: str
    effort: float
    analogues: list[Analogue]
    analogue_count: int
    drivers: list[Driver]
    drivers_multiply: bool
    cautions: list[str]
    range: Range | None
    typical_error: float | None
    is_supported: bool
    target: str = "effort"
    is_judgement: bool = False
    findings: list[str] = []
    doubts: list[str] = []


class Commitment(Record):
    day: date
    planned: PlannedProject
    estimate: Estimate
    unit: str
    recipe: Recipe
    recipe_name: str
    seed: int
    fingerprint: str
    version: str
    actual: float | None
    column: str = ""
    case: Id | None = None
    voided: str = ""
    override_moved_range: bool = False


# Results of the middle tabs and Evaluation


class Subset(Record):
    features: list[str]
    error: float


class Selection(Record):
    front: list[Subset]
    exact: bool
    objective: str
    scored: int
    cases: int
    is_sampled: bool
    cloud_sizes: list[int]
    cloud_errors: list[float]


class NestedCurve(Record):
    sizes: list[int]
    errors: list[float]
    margins: list[float]
    all_features: float
    chosen: dict[str, float]
    searches: int


class FeatureSearch(Record):
    input_digest: str
    selection: Selection
    baselines: dict[str, Subset]
    nested: NestedCurve | None
    is_finished: bool


class Unseen(Record):
    error: float
    low: float
    high: float


class Point(Record):
    features: list[str]
    error: float
    unseen: Unseen | None


class RecipeFront(Record):
    input_digest: str
    points: list[Point]
    inputs: int
    all_features: float
    objective: str | None
    exact: bool
    scored: int
    cases: int
    is_sampled: bool
    suggestion: Point | None
    chosen: dict[str, float]
    is_finished: bool


class Metrics(Record):
    mae: float
    mse: float
    mmre: float
    mdmre: float
    pred25: float
    sa: float
    total_ratio: float


class SplitScore(Record):
    metrics: Metrics
    features: int
    seconds: float


class Score(Record):
    name: str
    metrics: Metrics
    mae_interval: list[float]
    p_value: float | None
    effect: float | None
    coverage: float | None
    box: list[float]
    features: float | None
    seconds: float | None
    is_optimistic: bool
    estimates: list[float]
    retrieved: float | None = None
    fell_back: float | None = None
    splits: list[SplitScore] = []


class Evaluation(Record):
    input_digest: str
    protocol: str
    cases: int
    scores: list[Score]
    names: list[str]
    actual: list[float]
    drift: str
    has_drifted: bool
    is_finished: bool
    arms: tuple[str, ...] = ("baseline", "shap", "mixup", "shap-mixup")
    team: str = ""


class Table(Record):
    label: str
    title: str
    figure: str | None
    columns: list[str]
    rows: list[list[float | int | str | None]]


class ExperimentResult(Record):
    input_digests: list[str]
    others: list[str]
    families: list[str]
    similarity: str
    is_standardised: bool
    multiple: int
    train_on: RowFilter | None
    tables: list[Table]
    is_finished: bool


class Results(Record):
    estimates: dict[str, Estimate]
    feature_search: FeatureSearch | None
    evaluation: Evaluation | None
    recipe_front: RecipeFront | None = None
    experiments: dict[str, ExperimentResult] = {}


class Project(Record):
    """All of it but the cases."""

    recipe: Recipe
    planned: Annotated[list[PlannedProject], Meta(min_length=1)]
    seed: Annotated[int, Meta(ge=0, lt=2**31)]
    results: Results
    search: Search
    saved_recipes: dict[str, Recipe]
    plan: EvaluationPlan
    ledger: list[Commitment]
    conversions: Conversions
    shared_overrun: Annotated[float, Meta(ge=0, le=1)] | None
    evaluated: str = "effort"
    envelope: Envelope = field(default_factory=Envelope)
    finished: list[FinishedProject] = []
    dropped: list[PlannedProject] = []
    sources: list[Source] = []
    former_settings: dict[str, Settings] = {}


class Document(Project, kw_only=True):
    format_version: int
    saved_by: str
    cases: Cases
