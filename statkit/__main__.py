"""`python -m statkit` is the `statkit` command, for when that is not on the PATH."""

import sys

from statkit.course.cli import main

if __name__ == "__main__":
    sys.exit(main())
