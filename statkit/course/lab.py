"""`statkit lab`: a student's own copy of the course, brought up to date and opened in JupyterLab.

`python -m statkit.course.lab` does the same for a user of the hub.
"""

import os
import sys
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

from statkit.base.errors import StatkitError, check_choice
from statkit.base.language import LANGUAGES, _, get_language, set_language
from statkit.course.updating.folder import (
    last_worked_on,
    lessons_in,
    plan_of,
    read_record,
    update_folder,
)
from statkit.course.updating.overview import COURSE_PAGE

DEFAULT_FOLDER = Path("~/statkit-course")
JUPYTER = Path(__file__).with_name("jupyter")


def shipped_notebooks() -> Path:
    """Inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).parents[1]
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if any(folder.glob("*/*.ipynb")):
            return folder
    raise StatkitError(_("This installation has no notebooks. In a clone, run: statkit build"))


def prepare(folder: Path, language: str | None = None) -> str:
    """Set the language, update the folder, and return the name of the lesson to open."""
    offered = plan_of(shipped_notebooks())["languages"]
    if language:
        check_choice("--lang", language, offered)
    wishes = [language, read_record(folder).get("language"), get_language(), *offered]
    set_language(next(str(wish) for wish in wishes if wish in offered))
    if wishes[1] in list(LANGUAGES) and wishes[1] not in offered:
        message = _("The course is no longer given in your language. Your work is in {folder}.")
        print(message.format(folder=folder))
    update_folder(folder, shipped_notebooks())
    last = last_worked_on(folder, [language] if language else offered)
    return last or lessons_in(shipped_notebooks(), get_language())[0]


def launch(folder: Path, first_page: str) -> None:
    """Run JupyterLab until it is stopped."""
    print(_("Starting JupyterLab. To stop it, press Ctrl+C twice in this window."))
    options = [*_configure(get_language()), f"--LabApp.default_url=/lab/tree/{quote(first_page)}"]
    # Jupyter's routine log would bury our messages. Its address is still printed.
    options += [f"--ServerApp.root_dir={folder}", "--Application.log_level=ERROR"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")  # as in a container; the token still guards the server
    if import_module("zmq").has("curve"):  # or else other users of the computer could listen in
        options.append("--MappingKernelManager.transport_encryption=auto")
    import_module("jupyterlab.labapp").main(options)


def launch_on_hub(arguments: list[str]) -> None:
    """Become the user's server, at the course page in the language that they last worked in."""
    set_language(os.environ["LANGUAGE"] if os.environ.get("LANGUAGE") in LANGUAGES else "en")
    language = get_language()
    try:
        language = prepare(DEFAULT_FOLDER.expanduser()).partition("/")[0]
        page = f"/lab/tree/{DEFAULT_FOLDER.name}/{language}/{COURSE_PAGE}"
        os.environ["JUPYTERHUB_DEFAULT_URL"] = page
    except (StatkitError, OSError) as refusal:  # with a full disk, they need the server to tidy up
        print(f"statkit: {refusal}", file=sys.stderr)
    sys.stdout.flush()
    options = [*_configure(language), *arguments]
    import_module("jupyterhub.singleuser").main(options)


def _configure(language: str) -> list[str]:
    """Put our settings on Jupyter's path, and return the option that loads our extension."""
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), JUPYTER / language, JUPYTER / "settings"]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(map(str, filter(None, folders)))
    return [f"--LabApp.extra_labextensions_path={JUPYTER / 'labextensions'}"]


if __name__ == "__main__":
    launch_on_hub(sys.argv[1:])
