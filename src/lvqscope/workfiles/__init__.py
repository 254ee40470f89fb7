"""The files that stages pass to each other: one module for each, with its writer and its reader."""
