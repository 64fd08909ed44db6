"""A JupyterHub on one machine. `hub.py install` puts this file beside settings.json."""

import contextlib
import json
from pathlib import Path
from urllib.parse import urlsplit

import psutil

root = Path(__file__).resolve().parent
settings = json.loads((root / "settings.json").read_text(encoding="utf-8"))
url = urlsplit(settings["url"])
programs = root / "env" / "bin"
c = get_config()  # noqa: F821

# Each user's server has a host name of its own. On a shared one, a page served by a student
# could act as the teacher in the teacher's browser.
c.JupyterHub.subdomain_host = settings["url"]
address = "127.0.0.1" if url.hostname.endswith(".localhost") else ""
c.JupyterHub.bind_url = f"{url.scheme}://{address}:{url.port or 443}"
if url.scheme == "https":
    c.JupyterHub.ssl_cert = settings["certificate"]
    c.JupyterHub.ssl_key = settings["key"]
    c.JupyterHub.cookie_host_prefix_enabled = True
c.JupyterHub.hub_bind_url = f"http://127.0.0.1:{settings['inner_ports'][0]}"
c.ConfigurableHTTPProxy.api_url = f"http://127.0.0.1:{settings['inner_ports'][1]}"
c.ConfigurableHTTPProxy.command = [str(root / "node_modules/.bin/configurable-http-proxy")]
c.ConfigurableHTTPProxy.pid_file = str(root / "state" / "proxy.pid")
c.JupyterHub.db_url = f"sqlite:///{root}/state/jupyterhub.sqlite"
c.JupyterHub.cookie_secret_file = str(root / "state" / "cookie_secret")

# The machine's own accounts and passwords. The members of one group are the allow-list.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {settings["group"]}
c.Authenticator.allow_existing_users = False
c.Authenticator.delete_invalid_users = True


def environment_for_teacher(spawner: object) -> str:
    is_teacher = spawner.user.name == settings["teacher"]
    return str(root / "teacher") if is_teacher else ""


def end_leftovers(spawner: object) -> None:
    """End what was started from a server and outlived it, so that culling frees the memory."""
    name = spawner.user.name
    for process in psutil.process_iter(["username"]):
        with contextlib.suppress(psutil.Error):
            own = process.info["username"] == name
            if own and process.environ().get("JUPYTERHUB_USER") == name:
                process.kill()


# The limits keep one runaway cell from taking the machine: 2 GiB a process, 512 threads a user.
c.Spawner.cmd = ["prlimit", f"--data={2 * 2**30}", "--nproc=512", str(root / "start-server")]
c.Spawner.env_keep = []
c.Spawner.environment = {
    "PATH": f"{programs}:/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    "JUPYTER_CONFIG_PATH": environment_for_teacher,
}
c.Spawner.default_url = "/lab/tree/statkit-course"
c.Spawner.http_timeout = 300  # a whole class logs in at once
c.Spawner.post_stop_hook = end_leftovers

socket = f"UNIX-LISTEN:{root}/grader/socket,fork,unlink-early,mode=600,user={settings['teacher']}"
sandbox = f"EXEC:{root}/sandbox {root}/env {settings['grader']},nofork"
culler = [str(programs / "jupyterhub-idle-culler"), f"--timeout={settings['idle_seconds']}"]
c.JupyterHub.services = [
    {"name": "grader", "command": ["socat", socket, sandbox]},
    {"name": "culler", "command": culler},
]
c.JupyterHub.load_roles = [
    {
        "name": "culler",
        "services": ["culler"],
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
    }
]
