"""The report and the labelling page."""
