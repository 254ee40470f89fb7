"""Prototypes in a space that kernel ridge regression has learned."""
