"""A small convolutional network that learns from marked frames where objects are, and how large."""
