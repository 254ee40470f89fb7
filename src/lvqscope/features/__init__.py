"""From objects to named components of numbers."""
