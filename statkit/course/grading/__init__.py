"""Graded assignments: what nbgrader needs for three languages and for code it cannot trust."""
