"""Running the workflow for the command and the page: progress, the result, and the cause of a failure."""
