"""What the detectors that need no marks have in common."""
