import pytest

from lvqscope.ui.page.gallery import Answer
from lvqscope.ui.page.shared_table import ConflictError


def keys(tools):
    return {entry.name: entry.key for entry in tools.classes.entries()}


def test_keys_outlast_the_server_a_removal_and_another_order_on_the_command_line(start_tools):
    start_tools(["c", "b", "a"]).classes.remove("b")
    assert keys(start_tools(["a", "new", "C"])) == {"c": "1", "a": "3", "new": "2"}


def test_renaming_keeps_the_key_and_merging_frees_it_until_undone(start_tools, on_disk):
    tools = start_tools(["Trid", "Tridax", "Mimosa"])
    tools.session.answer({row: Answer(name, "random") for row, name in enumerate(keys(tools))}, {})
    tools.classes.rename("Mimosa", "Mimosa pudica")
    token = tools.classes.rename("Trid", "tridax")
    assert keys(tools) == {"Tridax": "2", "Mimosa pudica": "3"}
    assert on_disk().sort_values("x")["label"].tolist() == ["Tridax", "Tridax", "Mimosa pudica"]
    assert set(on_disk()["chosen"]) == {"random"}
    tools.records.undo(token)
    assert keys(tools) == {"Trid": "1", "Tridax": "2", "Mimosa pudica": "3"}
    assert on_disk().sort_values("x")["label"].tolist() == ["Trid", "Tridax", "Mimosa pudica"]


def test_a_class_with_labels_is_not_removed_and_the_users_own_is_not_renamed(start_tools):
    tools = start_tools(own_labels={0: "mine"})
    tools.session.answer({1: Answer("used", "varied")}, {})
    with pytest.raises(ConflictError, match="has labels"):
        tools.classes.remove("used")
    with pytest.raises(ConflictError, match="your own labels"):
        tools.classes.rename("mine", "other")
