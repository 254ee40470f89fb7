"""What a notebook calls, and the pipeline's stages too."""
