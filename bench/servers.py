"""A throw-away Postgres on loopback, for the tests and the Aegra run."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def postgres_programs() -> Path | None:
    """Debian keeps the server's programs off PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


@dataclass(frozen=True)
class Postgres:
    port: int
    password: str

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://postgres:{self.password}@127.0.0.1:{self.port}/{database}"


@contextmanager
def postgres(programs: Path) -> Iterator[Postgres]:
    # Postgres refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    server = Postgres(free_port(), secrets.token_hex(12))
    with tempfile.TemporaryDirectory(prefix="jipsabu-pg-") as folder:

        def run(program: str, *args: str) -> None:
            command = [str(programs / program), "-D", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL, timeout=120)

        Path(folder, "password").write_text(server.password)
        if user:
            for path in (folder, f"{folder}/password"):
                shutil.chown(path, user)
        run(
            "initdb",
            "-U",
            "postgres",
            "-A",
            "md5",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        )
        flags = f"-p {server.port} -h 127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        run("pg_ctl", "start", "-w", "-l", "log", "-o", flags)
        try:
            yield server
        finally:
            run("pg_ctl", "stop", "-w", "-m", "immediate")
