"""The version that a build of the package gets. `pyproject.toml` names this file.

pip skips an upgrade whose version is the one installed. So the version ends in a digest of the
contents, and a teacher's new lesson reaches the students without anyone raising a number.
"""

import hashlib
from pathlib import Path

RELEASE = "0.1.0"


def version_of(clone: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*clone.glob("statkit/**/*"), *clone.glob("notebooks/*/*.ipynb")]):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(clone).as_posix().encode() + path.read_bytes())
    return f"{RELEASE}+h{digest.hexdigest()[:8]}"


def version() -> str:
    return version_of(Path(__file__).parents[2])
