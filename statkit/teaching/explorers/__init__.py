"""The explorers, one module a lesson."""
