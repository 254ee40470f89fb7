"""The prototype model that users get, called `selected` in the results."""
