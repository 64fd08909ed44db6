"""Saving an upload or a report, without replacing any file."""

import itertools
import re
import unicodedata
from pathlib import Path

from statkit.base.errors import StatkitError
from statkit.base.language import _


def keep(name: str, content: bytes) -> str:
    """Save a file beside the notebook, and return the name that was free for it."""
    plain = re.split(r"[/\\]", unicodedata.normalize("NFC", name))[-1]
    wanted = Path(re.sub(r'[<>:"|?*\x00-\x1f]', "_", plain).lstrip(". ~") or "data")
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    try:
        return next(p for p in itertools.chain([wanted], numbered) if _holds(p, content)).name
    except OSError as error:
        message = _(
            "'{name}' cannot be saved beside the notebook: {cause}. Make room, or move the "
            "notebook to a folder of your own.",
            name=wanted,
            cause=error.strerror,
        )
        raise StatkitError(message) from None


def _holds(path: Path, content: bytes) -> bool:
    """Write a new file, or tell whether the one that is there is the same."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        same_size = path.is_file() and path.stat().st_size == len(content)
        return same_size and path.read_bytes() == content
    try:
        path.write_bytes(content)
    except OSError:
        path.unlink()  # half a table would pass for a whole one
        raise
    return True
