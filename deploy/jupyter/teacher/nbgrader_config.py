"""Formgrader starts in the teacher's home, and finds the course through this file."""

from pathlib import Path

load_subconfig(str(Path.home() / "course" / "nbgrader_config.py"))  # noqa: F821
