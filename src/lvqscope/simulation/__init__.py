"""Seeded simulators of raw frames, for the demo and the tests."""
