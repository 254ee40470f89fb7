"""The LVQ family, as scikit-learn estimators."""
