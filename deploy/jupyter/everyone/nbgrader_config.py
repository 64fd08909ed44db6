"""nbgrader's settings for everyone on a hub, so that no course grades outside the sandbox."""

import sys
from pathlib import Path

from statkit.course.grading.settings import configure

hub = Path(sys.prefix).parent
c = get_config()  # noqa: F821
configure(c)
c.Exchange.root = str(hub / "exchange")
c.RunApart.command = ["socat", "-t", "1800", "-", f"UNIX-CONNECT:{hub}/grader/socket,retry=10"]
# For the Validate button: anyone on the machine could listen to an unencrypted kernel.
c.KernelManager.transport_encryption = "required"
