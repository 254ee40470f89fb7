import numpy as np
import pytest

from lvqscope.api.check_plans import current_plan
from lvqscope.api.checking import checked_shares
from lvqscope.ui.checklist import Check
from lvqscope.ui.page.bodies import GridQuery
from lvqscope.ui.page.gallery import Answer
from lvqscope.ui.page.grid import sheet
from lvqscope.workfiles.checks import read_checks

CHECK = Check("Boar 10", within=0.12)


def checked(tools, labels):
    asked = []
    while waiting := tools.samples.waiting(CHECK):
        tools.session.answer({row: Answer(labels[row], "check") for row in waiting}, {})
        asked += waiting
    return asked


def shares(tools, files):
    answers, objects = tools.session.answers(), tools.gallery.objects[80:]
    labels = [answers[row].label if row in answers else "" for row in objects.index]
    return checked_shares(current_plan(read_checks(files.checks), objects.assign(label=labels)))


def test_samples_come_in_the_order_in_which_people_count(start_tools, under_a_model):
    results = start_tools(**under_a_model).samples.results()
    assert [(one.name, one.objects, len(one.shares)) for one in results] == [
        ("Boar 2", 80, 3),
        ("Boar 10", 80, 3),
    ]


def test_a_check_asks_until_the_interval_is_narrow_and_more_of_a_wrong_model(
    start_tools, under_a_model, truth, files
):
    with_a_right_model = checked(start_tools(**under_a_model), truth)
    assert 0 < len(with_a_right_model) < 40 and min(with_a_right_model) >= 80

    files.labels.unlink(), files.checks.unlink()
    tools, labels = start_tools(**under_a_model), np.where(np.arange(160) % 2, truth, "round").tolist()
    assert len(checked(tools, labels)) > len(with_a_right_model)
    result = shares(tools, files).loc["round"]
    assert result["low"] < np.mean(np.array(labels[80:]) == "round") < result["high"] < result["low"] + 0.27


def test_mistakes_corrected_after_a_check_are_not_corrected_twice(start_tools, under_a_model, truth, files):
    tools, labels = start_tools(**under_a_model), np.where(np.arange(160) % 2, truth, "round").tolist()
    asked = checked(tools, labels)
    before = shares(tools, files)["fraction"]
    mistakes = [row for row in range(80, 160) if labels[row] != truth[row] and row not in asked]
    tools.session.answer({row: Answer(labels[row], "grid") for row in mistakes}, {})
    assert mistakes and shares(tools, files)["fraction"].tolist() == pytest.approx(before.tolist())


def test_the_grid_does_not_show_what_a_check_has_yet_to_ask(start_tools, under_a_model):
    tools = start_tools(**under_a_model)
    waiting = tools.samples.waiting(CHECK)
    tiles = sheet(tools.session, GridQuery(count=200), tools.samples.withheld()).tiles
    assert {tile.row for tile in tiles} == set(range(160)) - set(waiting)


def test_a_check_outlasts_the_renaming_of_a_class(start_tools, under_a_model, truth, files):
    tools = start_tools(results=under_a_model["results"])
    checked(tools, truth)
    tools.classes.rename("oval", "egg")
    assert shares(tools, files).index.tolist() == ["egg", "long", "round"]


def test_a_check_waits_for_corrections_but_not_for_other_checks(start_tools, under_a_model, truth):
    tools = start_tools(**under_a_model)
    assert not tools.outdated
    checked(tools, truth)
    assert tools.outdated and tools.ready_to_check
    tools.frames.editor.put(0, 128, 128, "")
    assert not tools.ready_to_check
