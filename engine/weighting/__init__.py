"""SHAP values, and the feature weights that follow from them."""
