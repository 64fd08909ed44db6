"""The nbgrader settings that every course and hub shares."""

import json
import sys
import warnings
from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.exchange.default import ExchangeReleaseAssignment
from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

from statkit.base.language import _
from statkit.course.grading import takeover
from statkit.course.grading.collect import CheckedCollect
from statkit.course.grading.feedback import markdown_in_formgrader
from statkit.course.grading.student_view import TranslatedStubs

# nbgrader reads this file by itself. A hub names its exchange and its sandbox there.
HUB_CONFIG = Path(sys.prefix, "etc", "jupyter", "nbgrader_config.py")
COURSE_ID = "regression"
# nbgrader goes on without a nbgrader_config.py that fails. These settings, in a file beside it,
# stop its own steps, which would grade outside the sandbox and show the hidden tests.
STOP = {"Exporter": {"preprocessors": ["mend_nbgrader_config_py.See_the_error_above"]}}


class CheckedRelease(ExchangeReleaseAssignment):
    def init_dest(self) -> None:
        if HUB_CONFIG.exists() and self.coursedir.course_id != COURSE_ID:
            self.fail(_("No student would see it. Remove course_id from nbgrader_config.py."))
        super().init_dest()


def configure(c: Config, root: Path | None = None) -> None:
    """Put this package's steps into nbgrader's commands, for the course in `root`."""
    # nbgrader provokes this warning from SQLAlchemy 2 for every submission, which it does save.
    warnings.filterwarnings("ignore", r"Object of type <Submitted\w+> not in session")
    c.CourseDirectory.course_id = COURSE_ID
    if root:
        c.CourseDirectory.root = str(root)
        if not (guard := root / "nbgrader_config.json").exists():
            guard.write_text(json.dumps({"Autograde": STOP, "GenerateFeedback": STOP}))
        if not HUB_CONFIG.exists():
            c.Exchange.root = str(root / "exchange")

    takeover.install()
    c.RunApart.in_charge = True
    c.GenerateAssignment.force = True  # so that a corrected source is generated anew
    c.GenerateAssignment.preprocessors = [
        TranslatedStubs if step is ClearSolutions else step
        for step in GenerateAssignment.preprocessors.default()
    ]
    c.HTMLExporter.template_file = str(Path(__file__).with_name("formgrader.html.j2"))
    c.HTMLExporter.filters = {"markdown2html": markdown_in_formgrader}
    c.ExchangeFactory.release_assignment = CheckedRelease
    c.ExchangeFactory.release_feedback = takeover.ReleaseCurrentFeedback
    c.ExchangeCollect.update = True  # take in resubmissions too
    c.ExchangeFactory.collect = CheckedCollect
    c.ExchangeSubmit.strict = True  # a renamed notebook is refused while the student can mend it
    c.ClearMarkScheme.enforce_metadata = False  # a rubric stands in its question's cell
    c.FormgradeExtension.debug = False
