from lvqscope.ui.page.bodies import GridQuery
from lvqscope.ui.page.gallery import Answer
from lvqscope.ui.page.grid import blind_sheet, sheet


def rows(tools, **query):
    return [tile.row for tile in sheet(tools.session, GridQuery(**{"count": 200} | query)).tiles]


def test_a_class_of_a_sample_comes_by_doubt_and_without_what_is_labelled(start_tools, under_a_model):
    tools = start_tools(**under_a_model)
    tools.session.answer({0: Answer("oval", "grid")}, {})
    wanted = {"name": "round", "sample": "Boar 2"}
    assert rows(tools, **wanted)[:2] == rows(tools, **wanted, order="sure")[-2:] == [30, 60]
    assert sorted(rows(tools, **wanted)) == list(range(3, 80, 3))
    assert rows(tools, name="oval", labelled_too=True)[0] == 0  # the model disputes it


def test_sheets_follow_each_other_and_end_with_the_objects_that_have_no_guess_yet(start_tools, under_a_model):
    tools = start_tools(**under_a_model)
    tools.session.learner.guesses[:5], tools.session.learner.confidence[:5] = "", 0
    sheets = [sorted(rows(tools, start=start, count=15)) for start in range(0, 160, 15)]
    assert sheets[0] == list(range(10, 160, 10)) and sheets[-1][:5] == list(range(5))
    assert sorted(row for one in sheets for row in one) == list(range(160))


def test_a_sheet_of_a_check_holds_the_first_objects_with_like_ones_together(start_tools, under_a_model):
    tiles = blind_sheet(start_tools(**under_a_model).gallery, [1, 20, 2, 10, 5, 4, 8, 11], count=6).tiles
    assert [tile.row for tile in tiles] == [2, 5, 20, 10, 1, 4]  # long and oval; 20 and 10 are in doubt
    assert not any(tile.guess for tile in tiles)


def test_likeness_finds_a_class_before_there_is_any_label(start_tools, truth):
    tools = start_tools()
    alike = rows(tools, order="alike", like=4, count=20)
    assert alike[0] == 4 and sum(truth[row] == truth[4] for row in alike) >= 17


def test_every_object_gets_the_guess_of_the_latest_model(start_tools, truth, monkeypatch):
    monkeypatch.setattr("lvqscope.ui.page.selection._SURVEYED", 30)
    monkeypatch.setattr("lvqscope.ui.page.selection._SWEPT", 10)
    tools = start_tools()
    tools.session.answer({row: Answer(truth[row], "grid") for row in range(0, 160, 4)}, {})
    tools.session.learner.wait()
    tiles = sheet(tools.session, GridQuery(count=200)).tiles
    assert len(tiles) == 120 and sum(tile.guess == truth[tile.row] for tile in tiles) > 105


def test_a_cell_of_a_video_is_offered_once(start_tools, gallery, under_a_model):
    tools = start_tools(objects=gallery.objects.assign(cell=gallery.objects.index % 5), **under_a_model)
    tools.session.answer({7: Answer("oval", "varied")}, {})
    assert sorted(rows(tools)) == [1, 3, 4, 5]  # the model doubts sighting 0
    assert sorted(tools.questions.next("label").row % 5 for _ in range(4)) == [0, 1, 3, 4]
