import ast
import shutil
from pathlib import Path

import pytest

import lvqscope
from lvqscope.planning import code
from lvqscope.planning.digests import Digests

PACKAGE = Path(lvqscope.__file__).parent
STAGE = "lvqscope.stages.segment_batch"


def test_a_stage_covers_what_it_imports_or_a_table_names_and_no_more():
    modules = {name.removeprefix("lvqscope.") for name in code.modules_behind(STAGE, Digests())}
    assert {"stages.segment_batch", "core.outlines", "detectors.heads.tails"} <= modules
    assert not any(module.startswith(("ui.", "models.", "features.")) for module in modules)


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("import math\n", "import math  # for the angle\n\n", False),
        ("Closed outlines", "Rings", False),
        ("_TRACING_SIZE = 128", "_TRACING_SIZE = 64", True),
    ],
    ids=["comment", "docstring", "value"],
)
def test_only_an_edit_that_can_change_a_result_changes_the_stamp(tmp_path, monkeypatch, old, new, changes):
    before = code.code_stamp(STAGE, Digests())
    shutil.copytree(PACKAGE, tmp_path / "lvqscope", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(code, "_SOURCE", tmp_path)
    file = tmp_path / "lvqscope/core/outlines.py"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    assert (code.code_stamp(STAGE, Digests()) != before) == changes


def test_the_package_imports_itself_only_in_the_form_that_stamps_follow():
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("lvqscope") for alias in node.names), file
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0 and node.module != "lvqscope", file
