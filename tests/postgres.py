"""A throwaway PostgreSQL server on loopback, from the system's binaries."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

PASSWORD = "tr0ub4dor"


def binaries():
    """The folder with initdb and pg_ctl, or None. Debian keeps them off the PATH."""
    on_path = shutil.which("initdb")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return Path(on_path).resolve().parent if on_path else debian[-1].parent if debian else None


class Server:
    def __init__(self, *settings):
        self.folder = Path(tempfile.mkdtemp(prefix="wsddb-postgres-"))
        self._made = 0
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        sockets = f"unix_socket_directories={self.folder}"
        listening = ["listen_addresses=127.0.0.1", sockets, f"port={self.port}"]
        self._options = " ".join(f"-c {each}" for each in (*listening, *settings))
        (self.folder / "password").write_text(PASSWORD)
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:  # the server refuses to run as root
            shutil.chown(self.folder, self._user)
            shutil.chown(self.folder / "password", self._user)
        login = ("-U", "postgres", "--auth=scram-sha-256", "--pwfile=password")
        self._run("initdb", "-D", "data", "-E", "UTF8", "--no-locale", "--no-sync", *login)
        self.start()
        # The owner is no superuser, as the docs advise.
        self.execute(
            *(
                f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'"
                for role in ("keeper", "ana", "ben", "rita")
            )
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [binaries() / program, *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, capture_output=True)

    def start(self):
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", self._options)

    def stop(self):
        self._run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate")

    def url(self, database, role="keeper"):
        return f"postgresql://{role}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def execute(self, *statements):
        import psycopg

        with psycopg.connect(self.url("postgres", "postgres"), autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)

    def new_database(self, template_url=None):
        self._made += 1
        name = f"db{self._made}"
        template = template_url.rpartition("/")[2] if template_url else "template1"
        self.execute(f"CREATE DATABASE {name} OWNER keeper TEMPLATE {template} STRATEGY file_copy")
        return self.url(name)

    def drop_database(self, url):
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


def as_role(url, role):
    return url.replace("//keeper:", f"//{role}:")
