"""What the workflow needs before any job starts. It loads on every run, so it imports nothing heavy."""
