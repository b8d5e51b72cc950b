"""How much each feature counts, and the SHAP values that can say so."""
