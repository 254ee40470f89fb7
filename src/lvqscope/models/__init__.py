"""Estimators that know arrays only."""
