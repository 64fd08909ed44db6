"""A JupyterHub on one machine. `hub.py install` puts this file beside settings.json."""

import asyncio
import json
import pwd
import sys
from pathlib import Path
from urllib.parse import urlsplit

from jupyterhub.spawner import SpawnException
from tornado.ioloop import PeriodicCallback

root = Path(__file__).resolve().parent
sys.path.append(str(root))
import limits  # noqa: E402
from sessions import Sessions  # noqa: E402

settings = json.loads((root / "settings.json").read_text(encoding="utf-8"))
url, teacher = urlsplit(settings["url"]), settings["teacher"]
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
c.Authenticator.manage_groups = True
sessions = Sessions(settings, root / "state" / "fingerprints.json")
c.Authenticator.post_auth_hook = sessions.after_login
PeriodicCallback(sessions.end_outdated, 1000).start()


def first_page(handler: object) -> str | None:
    """The staff share the server that holds the course, each with tabs of their own."""
    user = handler.current_user
    if not (user and user.groups):
        return None
    page = f"/hub/user/{teacher}/lab/workspaces/{user.name.replace('.', '_')}"
    return f"/hub/spawn/{teacher}?next={page}"


def environment_for_teacher(spawner: object) -> str:
    return str(root / "teacher") if spawner.user.name == teacher else ""


async def set_limits(spawner: object) -> None:
    """Limit each process and file. The service in limits.py looks after an account's totals."""
    name, disk = spawner.user.name, settings["disk_mib"] * limits.MIB
    command = ["prlimit", f"--data={2 * 2**30}", "--nproc=512"]
    if name != teacher:
        # If the machine runs out of memory all the same, a student's process goes first.
        command += [f"--fsize={disk}", "--core=0", "choom", "-n", "500", "--"]
        used = await asyncio.to_thread(limits.disk_used, [name], root / "exchange")
        if used[pwd.getpwnam(name).pw_uid] > 2 * disk:
            message = "Your files take too much room. Ask your teacher to have some removed."
            raise SpawnException(message, reason="disk")
    spawner.cmd = [*command, str(root / "start-server")]


def end_leftovers(spawner: object) -> None:
    """End what was started from a server and outlived it, so that culling frees the memory."""
    name = spawner.user.name
    started_by = limits.measured(
        limits.processes_of(name), lambda process: process.environ().get("JUPYTERHUB_USER")
    )
    limits.end([process for process, user in started_by.items() if user == name])


c.JupyterHub.default_url = first_page
c.Spawner.pre_spawn_hook = set_limits
c.Spawner.env_keep = []
c.Spawner.environment = {
    "PATH": f"{programs}:/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    "JUPYTER_CONFIG_PATH": environment_for_teacher,
}
c.Spawner.default_url = "/lab/tree/statkit-course"
c.Spawner.http_timeout = 300  # a whole class logs in at once
c.Spawner.post_stop_hook = end_leftovers

socket = f"UNIX-LISTEN:{root}/grader/socket,fork,unlink-early,mode=600,user={teacher}"
sandbox = f"EXEC:{root}/sandbox {root}/env {settings['grader']},nofork"
culler = [str(programs / "jupyterhub-idle-culler"), f"--timeout={settings['idle_seconds']}"]
c.JupyterHub.services = [
    {"name": "grader", "command": ["socat", socket, sandbox]},
    {"name": "culler", "command": culler},
    {"name": "limits", "command": [sys.executable, str(root / "limits.py")]},
]
staff = [f"{scope}!user={teacher}" for scope in ("access:servers", "servers")]
oversight = ["admin-ui", "list:users", "read:users", "read:servers", "delete:servers"]
c.JupyterHub.load_roles = [
    {
        "name": "culler",
        "services": ["culler"],
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
    },
    {"name": "assistant", "groups": ["assistant"], "scopes": staff},
    {"name": "teacher", "users": [teacher], "groups": ["teacher"], "scopes": staff + oversight},
]
