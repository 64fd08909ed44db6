"""Writing in one language for a while."""

from collections.abc import Iterator
from contextlib import contextmanager

from statkit.base.language import get_language, set_language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Translate messages into `language` inside the block."""
    before = get_language()
    set_language(language)
    try:
        yield
    finally:
        set_language(before)
