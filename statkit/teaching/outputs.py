"""A notebook's saved outputs in VS Code or Colab, which let no widget write a cell's metadata."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any


def saved_metadata(shell: Any) -> list[dict[str, Any]]:
    cells = _COLAB_CELLS
    with suppress(AttributeError, KeyError, OSError, ValueError):  # another host, or not yet saved
        cells = json.loads(Path(shell.user_ns["__vsc_ipynb_file__"]).read_bytes())["cells"]
    return [each.get("metadata", {}) for cell in cells for each in [cell, *cell.get("outputs", [])]]


def _ask_colab() -> list[dict[str, Any]]:
    try:
        colab = sys.modules["google.colab._message"]
        return colab.blocking_request("get_ipynb", timeout_sec=15)["ipynb"]["cells"]
    except Exception:  # another host; or Colab has changed this call, which it does not document
        return []


# Asked as a lesson's first cell imports its explorers, since running a cell clears its output.
_COLAB_CELLS = _ask_colab()
