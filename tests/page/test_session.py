import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from lvqscope.core.errors import InputError
from lvqscope.ui.page.gallery import Answer
from lvqscope.ui.page.session import Session

ROUND, SKIP = Answer("round", "varied"), Answer("", "uncertain")
HEADER = "image,x,y,label,page,chosen\n"


def counts(session):
    return dict(session.status().counts)


def test_a_new_session_goes_on_where_the_last_one_stopped(start_session):
    first = start_session()
    rows = [first.next_question("label").row for _ in range(2)]
    first.answer(rows[0], ROUND)
    first.answer(rows[1], SKIP)
    second = start_session()
    assert counts(second) == {"round": 1}
    assert second.next_question("label").row not in rows


def test_two_sessions_on_one_file_lose_no_label(start_session, on_disk):
    sessions = [start_session(), start_session()]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda row: sessions[row % 2].answer(row, ROUND), range(16)))
    assert len(on_disk()) == 16


def test_lines_that_match_no_object_are_kept(start_session, labels_file, on_disk):
    labels_file.write_text(HEADER + "gone.png,5,6,oval,1,random\n0.png,1.25,1,long,1,varied\n")
    session = start_session()
    session.answer(0, ROUND)
    assert on_disk()[["image", "x", "label"]].values.tolist() == [
        ["gone.png", 5, "oval"],
        ["0.png", 1.25, "long"],
        ["0.png", 64, "round"],
    ]
    assert counts(session) == {"round": 1}


def test_a_new_label_replaces_one_made_before_the_object_moved(start_session, labels_file, on_disk):
    labels_file.write_text(HEADER + "0.png,67,62,long,1,varied\n")
    assert start_session().answer(0, ROUND) == Answer("long", "varied")
    assert on_disk()["label"].tolist() == ["round"]


def test_lines_that_disagree_leave_their_object_unlabelled(start_session, labels_file):
    labels_file.write_text(HEADER + "0.png,67,62,long,1,varied\n0.png,60,64,oval,1,varied\n")
    assert counts(start_session()) == {}


def test_a_label_on_a_rejected_object_does_not_pass_to_its_neighbour(start_session, gallery, labels_file):
    labels_file.write_text(HEADER + "0.png,80,64,long,1,varied\n")
    assert counts(start_session()) == {"long": 1}
    rejected = gallery.objects[:1].assign(x=80.0, accepted=False)
    assert counts(start_session(replace(gallery, rejected=rejected))) == {}


def test_a_file_spoiled_meanwhile_is_named_and_left_alone(start_session, labels_file):
    session = start_session()
    labels_file.write_text("my,notes\n1,2\n")
    with pytest.raises(InputError, match=r"labels\.csv"):
        session.answer(0, ROUND)
    assert labels_file.read_text() == "my,notes\n1,2\n"


def test_a_skip_does_not_erase_another_tabs_label(start_session):
    session = start_session()
    session.answer(0, ROUND)
    session.answer(0, SKIP)
    assert counts(session) == {"round": 1}


def test_a_reviewed_random_label_stays_random(start_session, on_disk):
    session = start_session()
    session.answer(0, Answer("oval", "random"))
    session.answer(0, Answer("round", "review"))
    assert on_disk()[["label", "chosen"]].values.tolist() == [["round", "random"]]


def test_undoing_a_review_brings_back_the_users_own_label(start_session, gallery):
    session = start_session(replace(gallery, own_labels={0: "long"}))
    previous = session.answer(0, Answer("round", "review"))
    assert counts(session) == {"round": 1}
    session.restore(0, previous)
    assert counts(session) == {"long": 1}


def test_spellings_of_a_class_are_one_class(start_session, gallery):
    session = start_session(replace(gallery, own_labels={3: "Round", 6: "Round"}))
    session.answer(0, ROUND)
    assert counts(session) == {"Round": 3}


def test_a_label_kept_in_review_is_not_offered_again(start_session, gallery, truth):
    mistaken = replace(gallery, own_labels=dict(enumerate(truth)) | {30: "long"})
    session = start_session(mistaken)
    assert session.next_question("review").row == 30
    session.answer(30, Answer("long", "review"))
    question = start_session(mistaken).next_question("review")
    assert question is None or question.row != 30


def test_random_cards_show_the_same_examples_whatever_the_object(start_session, gallery, truth):
    session = start_session(replace(gallery, own_labels=dict(enumerate(truth[:45]))))
    cards = [session.next_question("label") for _ in range(60)]
    drawn = [question for question in cards if question.chosen == "random"]
    assert len({truth[question.row] for question in drawn}) > 1
    assert all(question.prototypes == drawn[0].prototypes for question in drawn)
    assert len({question.prototypes[0].label for question in cards if question.chosen == "uncertain"}) == 3


def test_an_object_left_open_in_a_closed_tab_comes_back_at_the_end(start_session, gallery, truth):
    session = start_session(replace(gallery, own_labels=dict(enumerate(truth[:-1]))))
    last = session.next_question("label").row
    assert session.next_question("label", showing=last) is None
    assert session.next_question("label").row == last


def test_accuracy_arrives_from_the_background(start_session, truth):
    session = start_session()
    for row in range(9):
        session.answer(row, Answer(truth[row], "random"))
    for _ in range(1000):
        if (accuracy := session.status().accuracy) and accuracy.tested == 9:
            return
        time.sleep(0.05)
    pytest.fail("no estimate arrived")


def test_testing_draws_only_random_objects_until_none_is_left(start_session, truth):
    session = start_session()
    reasons = []
    while question := session.next_question("test"):
        session.answer(question.row, Answer(truth[question.row], question.chosen))
        reasons.append(question.chosen)
    assert reasons == ["random"] * 8


def test_a_checklist_is_all_that_is_asked(gallery, labels_file, on_disk):
    with closing(Session(gallery, labels_file, checklist=[7, 3, 90])) as session:
        asked = []
        while question := session.next_question("label"):
            asked.append(question.row)
            session.answer(question.row, Answer("round", question.chosen))
    assert asked == [7, 3, 90] and on_disk()["chosen"].tolist() == ["check"] * 3
