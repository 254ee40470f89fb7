"""From answers for objects to results for samples."""
