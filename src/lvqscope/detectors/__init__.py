"""From pixels to objects with an outline, an axis and a front."""
