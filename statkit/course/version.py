"""Digests, and the version that a build of the package gets. `pyproject.toml` names this file.

pip skips an upgrade whose version is the one installed. So the version ends in a digest of the
contents, and a teacher's new lesson reaches the students without anyone raising a number.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

RELEASE = "0.1.0"


def digest(content: str | bytes, length: int = 12) -> str:
    """The start of the SHA-256. Students' notebooks and translations store it."""
    data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]


def digest_of_files(paths: Iterable[Path]) -> str:
    files = sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return digest(repr([(path.name, digest(path.read_bytes())) for path in files]))


def version(clone: Path = Path(__file__).parents[2]) -> str:
    files = [*clone.glob("statkit/**/*"), *clone.glob("notebooks/*/*")]
    return f"{RELEASE}+h{digest_of_files(files)[:8]}"
