"""Running Sphinx on the pages of one language."""

import subprocess
import sys
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.base.language import _
from statkit.course.publishing.files import write


def run_sphinx(pages: dict[str, str], title: str, sources: Path, target: Path) -> None:
    """Make the pages of the language that `target` is named for.

    In a process of its own, since Sphinx keeps to the first language that it is given.
    """
    for name, text in pages.items():
        write(sources / f"{name}.md", text)
    command = [sys.executable, "-m", "sphinx", "-q", "-c", str(Path(__file__).parent)]
    for setting in (f"language={target.name}", f"project={title}", f"html_title={title}"):
        command += ["-D", setting]
    if subprocess.run([*command, "-d", str(sources / ".cache"), sources, target]).returncode:
        raise StatkitError(_("Sphinx could not make the site; its reason is printed above."))
