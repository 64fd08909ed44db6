from tests.grading.conftest import empty_classroom, known_results, room  # noqa: F401

# These need root and a hub, and are run by hand: see docs/hub.md.
collect_ignore = ["browsing.py", "load.py", "prove.py", "safeguards.py", "trial.py"]
