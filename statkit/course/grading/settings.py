"""The nbgrader settings that every course and hub shares."""

import sys
import warnings
from pathlib import Path

from nbgrader import preprocessors
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from traitlets.config import Config

from statkit.course.grading.collect import CheckedCollect
from statkit.course.grading.execute import RunApart
from statkit.course.grading.restore import RestoringExporter
from statkit.course.grading.student_view import RunWithoutSecrets, TranslatedStubs

# nbgrader reads this file by itself. A hub names its exchange and its sandbox there.
HUB_CONFIG = Path(sys.prefix, "etc", "jupyter", "nbgrader_config.py")


def configure(c: Config, root: Path | None = None) -> None:
    """Put this package's steps into nbgrader's commands, for the course in `root`."""
    # nbgrader provokes this warning from SQLAlchemy 2 for every submission, which it does save.
    warnings.filterwarnings("ignore", r"Object of type <Submitted\w+> not in session")
    c.CourseDirectory.course_id = "regression"
    if root:
        c.CourseDirectory.root = str(root)
        if not HUB_CONFIG.exists():
            c.Exchange.root = str(root / "exchange")

    swaps = {preprocessors.ClearSolutions: TranslatedStubs, preprocessors.Execute: RunApart}
    releasing = GenerateAssignment.preprocessors.default()
    grading = Autograde.autograde_preprocessors.default()
    get_grades, *styling = GenerateFeedback.preprocessors.default()
    c.GenerateAssignment.preprocessors = [swaps.get(step, step) for step in releasing]
    c.Autograde.exporter_class = RestoringExporter
    c.Autograde.autograde_preprocessors = [swaps.get(step, step) for step in grading]
    c.GenerateFeedback.preprocessors = [RunWithoutSecrets, get_grades, *styling]
    c.ExchangeFactory.collect = CheckedCollect
    c.ExchangeSubmit.strict = True  # a renamed notebook is refused while the student can mend it
    c.ClearMarkScheme.enforce_metadata = False  # a rubric stands in its question's cell
    c.FormgradeExtension.debug = False
