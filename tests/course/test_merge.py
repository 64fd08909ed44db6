"""A new version of a lesson meets a student's work, and nothing that they wrote is lost."""

import copy
import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statkit.course.updating.merge import merge
from statkit.course.updating.stamps import cell_digest, is_worked, protect, saved_in, stamp, text_of
from statkit.course.updating.work import is_solved
from tests.course.small_course import ROOT
from tests.course.worked import RELEASED, cell, edit, notebook, released, run_in_order, solve, texts

NAME = "en/01-lesson.ipynb"
ANSWER = "area = ...\nexercises.area.check(area)"
FIRST = {
    "title": "# Lesson",
    "setup": "side = 3",
    "step": "## Squares",
    "square": "square = side**2",
    "answer": ANSWER,
    "end": "## Recap",
}


def version(cells=FIRST, **changes):
    cells = {key: text for key, text in (cells | changes).items() if text}
    return stamp(notebook(*(cell(key, text) for key, text in cells.items())), NAME)


def by_id(merged):
    return {each["id"]: each for each in merged["cells"]}


def test_a_correction_arrives_beside_the_answer_and_says_where():
    mine = solve(version(), "answer", "square")
    mine["cells"].insert(4, cell("note", "# my note"))
    merged = merge(mine, version(step="## Squares\n\nCorrected."), backup="../old one.ipynb")
    title, notice, *rest = texts(merged)
    assert [title, *rest] == [
        text.replace("Squares", "Squares\n\nCorrected.") for text in texts(mine)
    ]
    assert "changed: *Squares*." in notice and "(../old%20one.ipynb)" in notice
    assert is_solved(by_id(merged)["answer"])


def test_code_that_both_changed_is_shown_but_does_not_undo_the_correction():
    mine = edit(version(), "setup", "side = 4  # ```mine```")
    merged = merge(mine, version(setup="side = 5"))
    assert run_in_order(merged)["square"] == 25
    assert "side = 4  # ```mine```" in texts(merged)[3]


def test_an_answer_stays_in_place_when_its_cell_is_reworded():
    merged = merge(solve(version(), "answer", "9"), version(answer=f"# Two decimals\n{ANSWER}"))
    assert run_in_order(merged)["area"] == 9
    assert is_solved(by_id(merged)["answer"])
    assert any("# Two decimals" in text for text in texts(merged))


def test_an_answer_brings_along_the_definitions_that_the_lesson_dropped():
    merged = merge(solve(version(), "answer", "square"), version(setup="edge = 7", square=None))
    assert run_in_order(merged)["area"] == 9


def test_a_name_that_the_lesson_has_begun_to_use_means_to_each_what_they_meant():
    mine = version()
    mine["cells"][2:2] = cell("own", "power = 100"), cell("more", "twice = 2 * power")
    changes = {"setup": "side, power = 3, 2", "square": "square = side**power"}
    merged = merge(mine, version(**changes))
    again = merge(merged, version(**changes, end="## End"))
    assert len(again["cells"]) == len(merged["cells"])
    for each in merged, again:
        assert run_in_order(each).items() >= {"square": 9, "twice": 200}.items()


def test_a_value_that_the_student_gave_the_lesson_on_purpose_stays():
    mine = version()
    mine["cells"].insert(2, cell("own", "side = 10"))
    assert run_in_order(merge(mine, version(square="square = side * side")))["square"] == 100


def test_an_edit_follows_a_cell_whose_id_has_changed():
    mine = edit(version(), "square", "square = side * side")
    renamed = {key.replace("square", "power"): text for key, text in FIRST.items()}
    assert by_id(merge(mine, version(renamed)))["power"]["source"] == "square = side * side"


def test_a_moved_cell_stays_where_it_is_and_a_removed_one_comes_back():
    mine = version()
    title, _setup, _step, square, answer, end = mine["cells"]
    mine["cells"] = [title, end, square, answer]
    merged = merge(mine, version(title="# Lesson 1"))
    assert list(by_id(merged)) == ["title", "updated", "setup", "step", "end", "square", "answer"]


def test_an_editor_that_drops_the_ids_doubles_nothing():
    mine = solve(version(), "answer", "9")
    for each in mine["cells"]:
        del each["id"]
    merged = merge(mine, version(step="## Powers"))
    assert list(by_id(merged)) == ["title", "updated", *list(FIRST)[1:]]
    assert run_in_order(merged)["area"] == 9


@pytest.mark.parametrize("change", [{"end": "## End"}, {"square": "guess()"}, {"square": None}])
def test_a_guess_survives(change):
    mine = version()
    by_id(mine)["square"]["metadata"]["statkit"] = {"saved": {"slope": 0}}
    assert is_worked(mine)
    assert {"slope": 0} in map(saved_in, merge(mine, version(**change))["cells"])


def test_a_workbench_that_vs_code_kept_with_the_output_survives_a_change_of_its_cell():
    mine, saved = version(), {"workbench": {"question": "Why?"}}
    output = {"output_type": "display_data", "data": {}, "metadata": {"statkit": {"saved": saved}}}
    by_id(mine)["square"]["outputs"] = [output]
    assert is_worked(mine)
    assert saved_in(by_id(merge(mine, version(square="bench()")))["square"]) == saved


@pytest.mark.parametrize("slip", ["cut", "emptied"])
def test_a_lost_cell_comes_back_without_a_new_version_and_the_answers_stay(slip):
    mine = solve(version(), "answer", "square")
    if slip == "cut":
        del mine["cells"][1]
    else:
        edit(mine, "setup", " \n")
    merged = merge(mine, version())
    assert run_in_order(merged)["area"] == 9 and is_solved(by_id(merged)["answer"])
    assert merge(merged, version()) is merged


def test_an_answer_from_before_cells_were_protected_is_protected_and_an_own_cell_is_free():
    mine = solve(version(), "answer", "9")
    mine["cells"].append(protect(cell("own", "# A copy of a locked cell")))
    merged = by_id(merge(mine, version(end="## End")))
    assert merged["answer"]["metadata"] == {"deletable": False, "tags": ["raises-exception"]}
    assert merged["own"]["metadata"] == {"deletable": True}


@pytest.mark.parametrize("name", ["sv/01-dummy-variables.ipynb", "ko/03-training-and-test.ipynb"])
def test_a_lesson_saved_without_metadata_or_ids_is_merged_once(name):
    shipped = stamp(json.loads((ROOT / "notebooks" / name).read_bytes()), name)
    mine = copy.deepcopy(shipped) | {"metadata": {}}
    for each in mine["cells"]:
        del each["id"]
        each.update(metadata={}, source=text_of(each).replace("= ...", "= 7"))
    merged = merge(mine, shipped)
    assert [text for text in texts(merged) if "↻" not in text] == texts(mine)
    assert all(each["metadata"]["deletable"] is False for each in merged["cells"][2:])


def test_the_next_update_replaces_the_notice_unless_the_student_wrote_in_it():
    merged = merge(version(), version(end="## End"))
    assert len(merge(merged, version(end="## Fin"))["cells"]) == len(merged["cells"])
    assert "my words" in texts(merge(edit(merged, "updated", "my words"), version()))


def test_a_released_notebook_has_a_known_base_and_keeps_its_progress():
    mine = released()
    shipped = stamp(notebook(cell("title", "# Nytt"), cell("x", ANSWER)), RELEASED)
    merged = merge(mine, shipped)
    kept = [each for each in merged["cells"] if not text_of(each).startswith(">")]
    assert [text_of(each) for each in kept if is_solved(each)] == [text_of(mine["cells"][-1])]
    assert len(kept) == 3 + 1  # and the lines that the answer needs
    assert "uppdaterats" in texts(merged)[1]
    assert "widget-view" not in json.dumps(merged)


KEYS = st.sampled_from([*"abcdef", "updated"])
WORDS = st.sampled_from(["# Text", "# More", "x = 1", "y = x", "x = (", ANSWER, f"x = 2\n{ANSWER}"])
VERSIONS = st.dictionaries(st.sampled_from("abcdef"), WORDS, min_size=1).map(version)
ACTIONS = ["edit", "add", "twin", "split", "move", "remove", "lose id", "retype", "attach"]
DEEDS = st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 20), KEYS, st.text()))


def work_in(mine, deeds, round_):
    cells = mine["cells"]
    for number, (action, place, key, text) in enumerate(deeds):
        words, place = f"own_{round_}_{number} {text}", place % len(cells)
        chosen = cells[place]
        if action == "edit":
            chosen["source"] = text_of(chosen) + "\n" + words
        elif action == "add":
            cells.insert(place, cell(key, words))
        elif action == "twin":
            cells.append(copy.deepcopy(chosen) | {"source": words})
        elif action == "split":
            head, _break, chosen["source"] = text_of(chosen).partition("\n")
            cells.insert(place, copy.deepcopy(chosen) | {"id": f"half{number}", "source": head})
        elif action == "move":
            cells.append(cells.pop(place))
        elif action == "remove" and len(cells) > 1:
            del cells[place]
        elif action == "lose id":
            chosen.pop("id", None)
        elif action in ("retype", "attach"):
            cells[place] = cell(chosen.get("id", key), "#") | {"source": text_of(chosen) + words}
            if action == "attach":
                cells[place]["attachments"] = {"a.png": {"image/png": f"own_picture_{number}"}}
    return mine


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(VERSIONS, st.lists(st.tuples(DEEDS, st.none() | DEEDS, VERSIONS), min_size=1, max_size=3))
def test_no_work_is_lost_and_every_correction_arrives(mine, rounds):
    for round_, (deeds, other_deeds, shipped) in enumerate(rounds):
        before = {cell_digest(each) for each in mine["cells"]}
        shipped = stamp(shipped | {"cells": [*shipped["cells"], cell("z", f"# {round_}")]}, NAME)
        others = [work_in(copy.deepcopy(mine), other_deeds, f"o{round_}")] if other_deeds else []
        given_ = [work_in(mine, deeds, round_), *others]
        untouched = copy.deepcopy([given_, shipped])
        merged = merge(mine, shipped, others)

        assert [given_, shipped] == untouched
        shown = "\n".join(texts(merged))
        for each in (each for one in given_ for each in one["cells"]):
            assert "own_" not in text_of(each) or text_of(each) in shown
            if "attachments" in each:
                assert each["attachments"] in [c.get("attachments") for c in merged["cells"]]
        delivered = " ".join(mine["metadata"]["statkit"]["delivered"]["cells"])
        for each in shipped["cells"]:
            is_new = cell_digest(each) not in before and cell_digest(each) not in delivered
            assert not is_new or text_of(each) in shown
        assert len(by_id(merged)) == len(merged["cells"])
        assert nbformat.validator.isvalid(merged)
        assert merge(merged, shipped) == merged
        mine = merged
