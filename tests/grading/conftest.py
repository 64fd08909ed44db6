import pytest

from statkit.course.cli import main
from tests.grading.classroom import Classroom


@pytest.fixture(scope="session")
def shipped_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("shipped") / "kurs i regression"
    assert main(["course", "init", str(root)]) == 0
    return root


@pytest.fixture(scope="session")
def empty_classroom(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("empty"))
    room.prepare()
    return room


@pytest.fixture(scope="module")
def classroom(empty_classroom, tmp_path_factory):
    return empty_classroom.copy(tmp_path_factory.mktemp("classroom"))
