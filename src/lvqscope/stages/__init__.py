"""The pipeline's stages, each a function from files to files."""
