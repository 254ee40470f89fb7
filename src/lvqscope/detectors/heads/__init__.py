"""Rules for sperm heads."""
