"""Answers, and the file that keeps them."""

import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from benchmarks.drawn_gallery import files_in
from lvqscope.core.errors import InputError
from lvqscope.ui.page.gallery import Answer
from lvqscope.ui.page.shared_table import ConflictError

ROUND, SKIP = Answer("round", "varied"), Answer("", "uncertain")
HEADER = "image,x,y,label,page,chosen\n"


def counts(tools):
    return Counter(answer.label for answer in tools.session.answers().values() if answer.label)


def answer(tools, row, given, seen=""):
    return tools.questions.answer(row, given, seen)


def test_a_new_session_goes_on_where_the_last_one_stopped(start_tools):
    first = start_tools()
    rows = [first.questions.next("label").row for _ in range(2)]
    answer(first, rows[0], ROUND)
    answer(first, rows[1], SKIP)
    second = start_tools()
    assert counts(second) == {"round": 1}
    assert second.questions.next("label").row not in rows


def test_two_sessions_on_one_file_lose_no_label(start_tools, on_disk):
    sessions = [start_tools(), start_tools()]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda row: answer(sessions[row % 2], row, ROUND), range(16)))
    assert len(on_disk()) == 16


def test_a_released_label_file_is_kept_whole(start_tools, labels_file):
    shutil.copy(Path(__file__).parents[1] / "released" / "format1" / "sperm.page.csv", labels_file)
    before = pd.read_csv(labels_file)
    answer(start_tools(), 0, ROUND)
    pd.testing.assert_frame_equal(pd.read_csv(labels_file)[:-1], before, check_dtype=False)


def test_lines_that_match_no_object_are_kept(start_tools, labels_file, on_disk):
    labels_file.write_text(HEADER + "gone.png,5,6,oval,1,random\n0.png,1.25,1,long,1,varied\n")
    tools = start_tools()
    answer(tools, 0, ROUND)
    assert on_disk()[["image", "x", "label"]].values.tolist() == [
        ["gone.png", 5, "oval"],
        ["0.png", 1.25, "long"],
        ["0.png", 64, "round"],
    ]
    assert counts(tools) == {"round": 1}


def test_the_users_columns_and_notes_survive_a_new_label_and_its_undoing(start_tools, labels_file):
    labels_file.write_text(
        "row;image;x;y;label;page;chosen;Note\n"
        "007;0.png;64;64;long;1;varied;bent, see 1,5\n"
        ";;;;;;;go on here\n"
    )
    tools = start_tools()
    answer(tools, 1, ROUND)
    token = answer(tools, 0, ROUND, seen="long")

    def lines():
        return sorted(
            pd.read_csv(labels_file, dtype=str).fillna("")[["label", "row", "Note"]].values.tolist()
        )

    assert lines() == [["", "", "go on here"], ["round", "", ""], ["round", "007", "bent, see 1,5"]]
    tools.records.undo(token)
    assert ["long", "007", "bent, see 1,5"] in lines()


def test_a_new_label_replaces_one_made_before_the_object_moved(start_tools, labels_file, on_disk):
    labels_file.write_text(HEADER + "0.png,67,62,long,1,varied\n")
    answer(start_tools(), 0, ROUND, seen="long")
    assert on_disk()["label"].tolist() == ["round"]


def test_lines_that_disagree_leave_their_object_unlabelled(start_tools, labels_file):
    labels_file.write_text(HEADER + "0.png,67,62,long,1,varied\n0.png,60,64,oval,1,varied\n")
    assert counts(start_tools()) == {}


def test_a_label_on_a_rejected_object_does_not_pass_to_its_neighbour(start_tools, gallery, labels_file):
    labels_file.write_text(HEADER + "0.png,80,64,long,1,varied\n")
    assert counts(start_tools()) == {"long": 1}
    assert counts(start_tools(rejected=gallery.objects[:1].assign(x=80.0, accepted=False))) == {}


def test_a_file_spoiled_meanwhile_is_named_and_left_alone(start_tools, labels_file):
    tools = start_tools()
    labels_file.write_text("my,notes\n1,2\n")
    with pytest.raises(InputError, match=r"labels\.csv"):
        answer(tools, 0, ROUND)
    assert labels_file.read_text() == "my,notes\n1,2\n"


def test_a_folder_that_cannot_be_written_is_named_before_any_work(tmp_path):
    (tmp_path / "labels").touch()  # permissions would not stop the root user
    with pytest.raises(InputError, match=r"Cannot save labels in .*labels \(File exists\).*page_labels"):
        files_in(tmp_path / "labels").require_writable()


def test_neither_a_skip_nor_a_label_overwrites_one_that_the_tab_has_not_seen(start_tools):
    first, second = start_tools(), start_tools()
    answer(first, 0, ROUND)
    answer(second, 0, SKIP)
    with pytest.raises(ConflictError, match="labelled “round” elsewhere"):
        answer(second, 0, Answer("oval", "varied"))
    assert counts(first) == {"round": 1}


def test_undo_leaves_another_tabs_answers(start_tools, on_disk):
    first, second = start_tools(), start_tools()
    tokens = [answer(first, row, ROUND) for row in (0, 1)]
    answer(second, 0, Answer("oval", "review"), seen="round")
    first.records.undo(tokens[1])
    with pytest.raises(ConflictError):
        first.records.undo(tokens[0])
    assert on_disk()["label"].tolist() == ["oval"]


@pytest.mark.parametrize("chosen", ["review", "grid"])
def test_a_random_label_stays_random_after_a_second_look(start_tools, on_disk, chosen):
    tools = start_tools()
    answer(tools, 0, Answer("oval", "random"))
    answer(tools, 0, Answer("round", chosen), seen="oval")
    assert on_disk().query("label != ''")[["label", "chosen"]].values.tolist() == [["round", "random"]]


def test_undoing_a_review_brings_back_the_users_own_label(start_tools):
    tools = start_tools(own_labels={0: "long"})
    token = answer(tools, 0, Answer("round", "review"), seen="long")
    assert counts(tools) == {"round": 1}
    tools.records.undo(token)
    assert counts(tools) == {"long": 1}


def test_spellings_of_a_class_are_one_class(start_tools):
    tools = start_tools(own_labels={3: "Round", 6: "Round"})
    answer(tools, 0, ROUND)
    assert counts(tools) == {"Round": 3}


def test_a_label_kept_in_review_is_not_offered_again_and_follows_the_users_file(start_tools, truth):
    own = dict(enumerate(truth))
    tools = start_tools(own_labels=own | {30: "long"})
    assert tools.questions.next("review").row == 30
    answer(tools, 30, Answer("long", "review"), seen="long")
    assert 30 not in start_tools(own_labels=own | {30: "long"}).questions.suspects()
    assert start_tools(own_labels=own).session.answers()[30].label == "round"


def test_a_random_label_kept_in_review_stays_random_and_is_not_offered_again(start_tools, truth):
    own = {row: name for row, name in enumerate(truth) if row != 30}
    answer(start_tools(own_labels=own), 30, Answer("long", "random"))
    tools = start_tools(own_labels=own)
    assert 30 in tools.questions.suspects()
    answer(tools, 30, Answer("long", "review"), seen="long")
    tools = start_tools(own_labels=own)
    assert 30 not in tools.questions.suspects() and tools.session.answers()[30] == ("long", "random")


def test_new_lines_follow_the_others_whoever_saved_the_file_last(start_tools, labels_file, on_disk):
    tools = start_tools()
    for row, name in enumerate(["round", "=oval", "long"]):
        answer(tools, row, Answer(name, "varied"))
    labels_file.write_text(labels_file.read_text().replace(",", ";").rstrip())
    answer(tools, 3, ROUND)
    answer(tools, 0, Answer("long", "grid"), seen="round")
    answer(tools, 4, ROUND)
    assert on_disk()["label"].tolist() == ["=oval", "long", "round", "long", "round"]


def test_random_cards_show_the_same_examples_whatever_the_object(start_tools, truth):
    questions = start_tools(own_labels=dict(enumerate(truth[:45]))).questions
    cards = [questions.next("label") for _ in range(60)]
    drawn = [question for question in cards if question.chosen == "random"]
    assert len({truth[question.row] for question in drawn}) > 1
    assert all(question.prototypes == drawn[0].prototypes for question in drawn)
    assert len({question.prototypes[0].label for question in cards if question.chosen == "uncertain"}) == 3


def test_an_object_left_open_in_a_closed_tab_comes_back_at_the_end(start_tools, truth):
    questions = start_tools(own_labels=dict(enumerate(truth[:-1]))).questions
    last = questions.next("label").row
    assert questions.next("label", showing=last) is None
    assert questions.next("label").row == last


def test_the_test_asks_about_the_same_objects_whatever_was_confirmed_in_the_grid(start_tools, truth):
    tools = start_tools()
    untouched = [tools.questions.next("test").row for _ in range(8)]
    tools = start_tools()
    tools.session.answer({row: Answer(label, "grid") for row, label in enumerate(truth)}, {})
    tools.session.learner.wait()
    assert tools.session.learner.accuracy is None

    asked = []
    while question := tools.questions.next("test"):
        answer(tools, question.row, Answer(truth[question.row], question.chosen), question.label)
        asked.append(question.row)
    tools.session.learner.wait()
    assert asked == untouched and tools.session.learner.accuracy.tested == 8


def test_under_a_given_model_its_classes_are_offered_and_its_doubts_come_first(start_tools, under_a_model):
    tools = start_tools(**under_a_model)
    assert [entry.name for entry in tools.classes.entries()] == ["round", "oval", "long"]
    assert [tools.questions.next("label").row % 10 for _ in range(3)] == [0, 0, 0]
    for row in range(6):
        answer(tools, row, Answer("round", "random"))
    tools.session.learner.wait()
    assert tools.session.learner.accuracy.share == pytest.approx(1 / 3)
