"""The nbgrader settings that every course and hub shares."""

import sys
import warnings
from pathlib import Path
from typing import Any

from nbgrader import preprocessors
from nbgrader.converters import Autograde, GenerateAssignment
from traitlets.config import Config

from statkit.course.grading.collect import CheckedCollect
from statkit.course.grading.execute import RunApart
from statkit.course.grading.feedback import FeedbackExporter
from statkit.course.grading.restore import QuietOverwrite, RestoringExporter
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

    c.GenerateAssignment.preprocessors = _swapped(GenerateAssignment.preprocessors)
    c.Autograde.exporter_class = RestoringExporter
    c.Autograde.sanitize_preprocessors = _swapped(Autograde.sanitize_preprocessors)
    c.Autograde.autograde_preprocessors = _swapped(Autograde.autograde_preprocessors)
    c.GenerateFeedback.exporter_class = FeedbackExporter
    c.GenerateFeedback.preprocessors = [RunWithoutSecrets, preprocessors.GetGrades]
    c.ExchangeFactory.collect = CheckedCollect
    c.ExchangeSubmit.strict = True  # a renamed notebook is refused while the student can mend it
    c.ClearMarkScheme.enforce_metadata = False  # a rubric stands in its question's cell
    c.FormgradeExtension.debug = False


def _swapped(steps: Any) -> list[type]:
    ours = {
        preprocessors.ClearSolutions: TranslatedStubs,
        preprocessors.OverwriteCells: QuietOverwrite,
        preprocessors.Execute: RunApart,
    }
    return [ours.get(step, step) for step in steps.default()]
