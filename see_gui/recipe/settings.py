"""Every parameter of a recipe, with its name and its explanation."""

from dataclasses import replace

from see_gui.widgets.settings_form import Setting, Span

ADAPTATIONS = {
    "closest": "Closest",
    "mean": "Mean",
    "median": "Median",
    "inverse-distance": "Inverse-distance mean",
    "similarity-weighted": "Similarity-weighted mean",
}
OBJECTIVES = {"mmre": "Mean relative error", "mdmre": "Median relative error", "mae": "Mean absolute error"}
SEARCH = (
    Setting(
        "objective",
        "Error",
        "What the search tries to make small, beside the number of features.",
        OBJECTIVES,
    ),
    Setting("k", "Analogues", "How many analogues each subset is scored with.", Span(1, 25)),
    Setting("population", "Population", "How many subsets each generation holds.", Span(4, 2000, step=10)),
    Setting("generations", "Generations", "How long the evolution runs.", Span(1, 10_000, step=10)),
    Setting("crossover", "Crossover", "The chance that a new subset mixes two parents.", Span(0, 1, 2, 0.05)),
    Setting(
        "mutation",
        "Mutation",
        "The chance that each feature flips in a new subset.",
        Span(0, 1, 3, 0.01, "1 / features"),
    ),
    Setting("runs", "Runs", "How often the evolution starts afresh; the best result is kept.", Span(1, 100)),
    Setting("may_enumerate", "Exact if quicker", "Check every subset instead, where that takes less time."),
)
FEATURES = (
    Setting(
        "search.method",
        "Search",
        "Choose the features anew from whichever cases the recipe learns from.",
        {
            "nofs": "None",
            "mase": "MASE",
            "exact": "Exact",
            "sofs": "Genetic",
            "fsfs": "Forward",
            "bsfs": "Backward",
        },
    ),
    *(
        replace(one, path=f"search.{one.path}", applies=lambda recipe: recipe.search.method != "nofs")
        for one in SEARCH
    ),
)
SIMILARITY = (
    Setting(
        "scaling",
        "Scaling",
        "How differences in different features are made comparable.",
        {"range": "By range", "zscore": "By standard deviation"},
    ),
    Setting(
        "similarity",
        "Measure",
        "How the differences in each feature add up to one similarity.",
        {"euclidean": "Euclidean", "manhattan": "Manhattan", "grey": "Grey relational"},
    ),
    Setting(
        "rho",
        "Rho",
        "A lower value makes grey similarity fall off faster.",
        Span(0.01, 1, 2, 0.05),
        lambda recipe: recipe.similarity == "grey",
    ),
)
RETRIEVAL = (
    Setting(
        "k", "Analogues", "How many of the most similar past projects the estimate rests on.", Span(1, 1000)
    ),
    Setting(
        "threshold",
        "Threshold",
        "Also use every past project that is at least this similar.",
        Span(0, 1, 2, 0.05, "None"),
    ),
    Setting("adaptation", "Adaptation", "How the analogues' efforts become one estimate.", ADAPTATIONS),
)
