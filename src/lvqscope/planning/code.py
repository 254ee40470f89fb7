"""A fingerprint of the code behind a stage. Snakemake sees a rule's script, but not its imports."""

import re
from functools import cache
from pathlib import Path

from lvqscope.paths import RESOURCES
from lvqscope.planning.batches import digest

_PACKAGE = Path(__file__).resolve().parents[1]
_IMPORT = re.compile(r"^\s*from (lvqscope[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def code_stamp(stage: str) -> str:
    """Changes with `lvqscope.stages.<stage>`, the modules that it imports, and the files they read."""
    modules = sorted(modules_behind(f"lvqscope.stages.{stage}"))
    templates = sorted({file for module in modules for file in module.parent.glob("templates/*")})
    resources = sorted(RESOURCES.glob("*.yaml")) if _PACKAGE / "paths.py" in modules else []
    return digest(_text(file) for file in modules + templates + resources)


def modules_behind(module: str) -> set[Path]:
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        file = _PACKAGE.parent / f"{waiting.pop().replace('.', '/')}.py"
        if file not in found and file.is_file():
            found.add(file)
            for source, names in _IMPORT.findall(_text(file)):
                waiting += [source, *(f"{source}.{name}" for name in re.findall(r"\w+", names))]
    return found


@cache
def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8")
