"""Regression with R's formulas and R's numbers, for a course in three languages."""

from statkit.base.errors import StatkitError, StatkitWarning
from statkit.base.language import get_language, set_language

__all__ = ["StatkitError", "StatkitWarning", "get_language", "set_language"]
