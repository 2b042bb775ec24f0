"""A fresh WordPress from Debian's packages, on loopback."""

import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.real_parts import free_ports, wait_until_listening

SOURCE = Path("/usr/share/wordpress")

_INSTALL = """<?php define('WP_INSTALLING', true); function wp_mail() {}
require 'site/wp-load.php'; require 'site/wp-admin/includes/upgrade.php';
wp_install('Alder Yard', 'admin', 'admin@example.test', true, '', 'password');
$wp_rewrite->set_permalink_structure('/%postname%/'); delete_option('rewrite_rules');
update_option('show_avatars', 0);
"""
_ROUTER = """<?php
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
return file_exists(__DIR__ . '/site' . $path) ? false : require __DIR__ . '/site/index.php';
"""


def is_installed():
    return SOURCE.is_dir() and shutil.which("php") and shutil.which("mariadb-install-db")


@contextmanager
def wordpress():
    """Give its address."""
    database_port, port = free_ports(2)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        quietly = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

        def start(*command, listening_on):
            stack.callback(stack.enter_context(subprocess.Popen(command, **quietly)).terminate)
            wait_until_listening(listening_on)

        data = ["--no-defaults", f"--datadir={folder}/db", "--user=root"]
        subprocess.run(["mariadb-install-db", *data, "--skip-test-db"], check=True, **quietly)
        place = [
            f"--socket={folder}/db.sock",
            "--bind-address=127.0.0.1",
            f"--port={database_port}",
        ]
        start("/usr/sbin/mariadbd", *data, *place, listening_on=database_port)
        grant = "create database wp; grant all on wp.* to wp@localhost identified by 'wp'"
        subprocess.run(
            ["mariadb", "--no-defaults", "-S", "db.sock", "-e", grant], check=True, **quietly
        )
        subprocess.run(["cp", "-rL", SOURCE, "site"], check=True, **quietly)
        (folder / "site/wp-config.php").write_text(_config(folder, f"http://127.0.0.1:{port}"))
        (folder / "router.php").write_text(_ROUTER)
        subprocess.run(["php"], input=_INSTALL.encode(), check=True, **quietly)
        start("php", "-S", f"127.0.0.1:{port}", "-t", "site", "router.php", listening_on=port)
        yield f"http://127.0.0.1:{port}/"


def _config(folder, origin):
    settings = {
        **dict.fromkeys(("DB_NAME", "DB_USER", "DB_PASSWORD"), "wp"),
        **dict.fromkeys(("WP_HOME", "WP_SITEURL"), origin),
        **dict.fromkeys(("WP_HTTP_BLOCK_EXTERNAL", "DISABLE_WP_CRON"), True),
        "DB_HOST": f"localhost:{folder}/db.sock",
        "DB_CHARSET": "utf8mb4",
        "WP_ENVIRONMENT_TYPE": "local",
    }
    defined = "".join(f"define('{name}', {value!r});\n" for name, value in settings.items())
    return f"<?php\n{defined}$table_prefix = 'wp_';\nrequire ABSPATH . 'wp-settings.php';\n"
