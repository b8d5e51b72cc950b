"""Which features matter: the Pareto front, and SHAP weights."""
