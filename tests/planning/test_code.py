import ast
from pathlib import Path

import lvqscope
from lvqscope.planning.code import modules_behind

PACKAGE = Path(lvqscope.__file__).parent


def test_a_stage_covers_what_it_imports_through_others_and_no_more():
    modules = {file.relative_to(PACKAGE).as_posix() for file in modules_behind("lvqscope.stages.segment")}
    assert {"stages/segment.py", "imaging/segment.py", "imaging/outlines.py"} <= modules
    assert not any(module.startswith(("report/", "classifier/", "features/")) for module in modules)


def test_the_package_imports_itself_only_in_the_form_that_stamps_follow():
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("lvqscope") for alias in node.names), file
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0 and node.module != "lvqscope", file
