"""Every parameter of a recipe, with its name and its explanation."""

from see_gui.widgets.settings_form import Setting, Span

ADAPTATIONS = {
    "closest": "Closest",
    "mean": "Mean",
    "median": "Median",
    "inverse-distance": "Inverse-distance mean",
    "similarity-weighted": "Similarity-weighted mean",
}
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
