import numpy as np
import pandas as pd
import pytest

import statkit as sk
from statkit.course.grading.expect import WrongAnswer, expect


@pytest.mark.parametrize(
    "answer", [[1, 0], (True, False), np.array([[1.0], [1e-12]]), pd.Series([1, 0], index=[7, 3])]
)
def test_any_container_will_do(answer, capsys):
    expect(answer, [1, 0])
    assert "✓" in capsys.readouterr().out


class EqualToAll:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    "answer", [None, 1, [], [1, np.nan], [1, 1.001], "one", [[1], [1, 1]], [EqualToAll()] * 2]
)
def test_wrong_answers_of_any_type_get_feedback(answer):
    with pytest.raises(WrongAnswer):
        expect(answer, [1, 1])


def test_the_hint_is_in_the_students_language():
    sk.set_language("ko")
    with pytest.raises(WrongAnswer, match=r"기대한 값: 2, 받은 값: 4. x²의 도함수는 2x입니다"):
        expect(4, 2, (4, "The derivative of x² is 2x."))
