"""Real servers for tests and benchmarks, on loopback."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

DOCUMENTATION = {
    "postgresql": Path("/usr/share/doc/postgresql-doc-15/html"),
    "django": Path("/usr/share/doc/python-django-doc/html"),
    "python": Path("/usr/share/doc/python3.11/html"),
}


def require(is_here, what):
    """Skip a test whose real part is missing, except in CI, where that is a failure."""
    import pytest

    if not is_here:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {what}.")


def find_nginx():
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


@contextmanager
def nginx(roots, log="off"):
    """Serve each named folder, and give the address of each."""
    ports = dict(zip(roots, free_ports(len(roots)), strict=True))
    with TemporaryDirectory() as folder:
        servers = " ".join(
            f"server {{ listen 127.0.0.1:{ports[name]}; root {root}; }}"
            for name, root in roots.items()
        )
        scratch = " ".join(
            f"{use}_temp_path {folder}/{use};"
            for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        config = Path(folder, "nginx.conf")
        config.write_text(
            f"daemon off; pid {folder}/pid; events {{}} "
            f"http {{ include /etc/nginx/mime.types; access_log {log}; {scratch} {servers} }}"
        )
        with subprocess.Popen([find_nginx(), "-e", f"{folder}/log", "-c", config]) as server:
            try:
                for port in ports.values():
                    wait_until_listening(port)
                yield {name: f"http://127.0.0.1:{port}/" for name, port in ports.items()}
            finally:
                server.terminate()


def wait_until_listening(port):
    for _ in range(400):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.025)
    raise TimeoutError(f"Nothing listens on port {port}.")
