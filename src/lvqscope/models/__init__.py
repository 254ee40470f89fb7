"""Classifiers of feature matrices. They know nothing of images or files."""
