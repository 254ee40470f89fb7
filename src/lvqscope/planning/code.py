"""A fingerprint of the code behind a stage, to which comments, docstrings and layout make no difference."""

import ast
import re
from pathlib import Path

from lvqscope.paths import RESOURCES
from lvqscope.planning.digests import Digests, digest

_SOURCE = Path(__file__).resolve().parents[2]
_NAMED_IN_A_TABLE = re.compile(r"(lvqscope(?:\.\w+)+)(?::\w+)?")


def code_stamp(module: str, digests: Digests) -> str:
    """Changes with the module, those that it imports or names in a table, and the files they read."""
    modules = modules_behind(module, digests)
    data = sorted({file for name in modules for file in _file(name).parent.glob("templates/*")})
    data += sorted(RESOURCES.glob("*.yaml")) if "lvqscope.paths" in modules else []
    return digest([modules, [digests.of(file) for file in data]])


def modules_behind(module: str, digests: Digests) -> dict[str, str]:
    """The digest of each module's syntax tree, by its name."""
    found: dict[str, str] = {}
    waiting, seen = {module}, set()
    while waiting:
        seen.add(name := waiting.pop())
        if _file(name).is_file():
            found[name], imported = digests.derived(_file(name), _meaning)
            waiting |= set(imported) - seen
    return found


def _file(module: str) -> Path:
    return _SOURCE / f"{module.replace('.', '/')}.py"


def _meaning(file: Path) -> tuple[str, list[str]]:
    """The digest of a module without its docstrings, and the modules of this package that it may load."""
    tree, imported = ast.parse(file.read_bytes()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [line for line in node.body if not _is_docstring(line)]
        elif isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("lvqscope"):
            is_package = not _file(node.module).is_file()
            imported += [f"{node.module}.{name.name}" for name in node.names] if is_package else [node.module]
        elif isinstance(node, ast.Constant) and (named := _NAMED_IN_A_TABLE.fullmatch(str(node.value))):
            imported.append(named[1])
    return digest(ast.dump(tree)), imported


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
