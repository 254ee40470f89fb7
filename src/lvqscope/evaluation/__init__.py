"""Folds, comparison methods and scores."""
