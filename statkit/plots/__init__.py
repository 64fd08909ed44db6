"""Pictures of fits, in the course's style."""
