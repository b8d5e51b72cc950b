"""Estimation by analogy: the pipeline that a recipe describes, and its scikit-learn estimator."""
