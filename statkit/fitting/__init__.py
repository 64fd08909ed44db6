"""The fitters, and the result that they all return."""
