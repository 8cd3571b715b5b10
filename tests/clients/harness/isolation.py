"""The guards that keep a client away from the network and from the user's own home."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
LOOPBACK_UP = ["ip", "link", "set", "lo", "up"]


class NotIsolated(Exception):
    """A guard failed, so the client was not run."""


def real_home():
    """Ask the account database, because tests change HOME."""
    import pwd  # Windows lacks this module, and pytest imports this file there too.

    return Path(pwd.getpwuid(os.getuid()).pw_dir)


def require_scratch(home):
    if Path(home).resolve() == real_home().resolve():
        raise NotIsolated("The home must be a scratch folder, not your real home.")


def run_isolated(command, **options):
    """Run a command in a new network namespace, with no variable but PATH."""
    if not all(shutil.which(tool, path=SYSTEM_PATH) for tool in ("unshare", "ip")):
        raise NotIsolated("Both `unshare` and `ip` are needed.")
    unshare = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    node = shutil.which("node")  # Some clients are Node scripts.
    env = {"PATH": f"{Path(node).parent}:{SYSTEM_PATH}" if node else SYSTEM_PATH}
    if subprocess.run([*unshare, *LOOPBACK_UP], env={"PATH": SYSTEM_PATH}).returncode:
        raise NotIsolated("A network namespace cannot be made.")
    return subprocess.run([*unshare, *command], env=env, **options)


def require_loopback_only():
    """Check the namespace from inside, and switch its loopback on."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise NotIsolated("Interfaces other than loopback exist.")
    subprocess.run(LOOPBACK_UP, check=True)


def seeing_in_etc(folder):
    """Return the start of a command that gets a read-only /etc of its own, with a folder on top."""
    script = 'mount -t overlay overlay -o "ro,lowerdir=$0:/etc" /etc && exec "$@"'
    return ["unshare", "--mount", "--propagation", "private", "sh", "-c", script, folder]
