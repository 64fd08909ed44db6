"""Lesson 12's workbench: from a student's own file to a report to hand in."""

from statkit.teaching.workbench.session import Workbench

__all__ = ["Workbench"]
