"""Snakemake puts the interpreter's path into shell commands without quotes, where a space cuts it in two."""

import os
import sys
from pathlib import Path


def make_interpreter_safe_for_shells() -> None:
    """Let jobs find the interpreter through PATH, if its folder's name has anything but plain characters."""
    interpreter = Path(sys.executable)
    if not all(letter.isalnum() or letter in "/\\:._-" for letter in str(interpreter.parent)):
        os.environ["PATH"] = os.pathsep.join([str(interpreter.parent), os.environ.get("PATH", "")])
        sys.executable = interpreter.name
