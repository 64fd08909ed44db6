import matplotlib
import pytest

import statkit as sk

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def english():
    yield
    sk.set_language("en")
