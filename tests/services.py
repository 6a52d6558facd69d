"""Throwaway PostgreSQL and Redis servers on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

import psycopg

ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"


class Absent(Exception):
    pass


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def program(name):
    debians = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if not (found := shutil.which(name) or (debians and debians[-1])):
        raise Absent(f"{name} is not installed")
    return found


class Service:
    def _start(self, command, is_up, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(list(map(str, command)), **quiet, **options)
        while True:
            assert self.process.poll() is None, f"{command[0]} did not start"
            try:
                return is_up().close()
            except (OSError, psycopg.OperationalError):
                time.sleep(0.05)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()


class Postgres(Service):
    def __init__(self):
        initdb, self.port, self._numbers = program("initdb"), free_port(), count()
        self.folder = Path(tempfile.mkdtemp(prefix="issuecrawler-postgres-"))
        self._as = {"cwd": self.folder}
        if os.geteuid() == 0:  # as whom PostgreSQL does not run
            self._as["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        words = [
            "-D",
            "data",
            "-U",
            "test",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        subprocess.run([initdb, *words], check=True, capture_output=True, **self._as)
        self.start()

    def start(self):
        words = ["-D", "data", "-p", self.port, "-h", "127.0.0.1", "-k", "", "-F", "-N", 300]
        self._start(
            [program("postgres"), *words], lambda: psycopg.connect(self.url("postgres")), **self._as
        )

    def url(self, name):
        return f"postgresql://test@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := f'site{next(self._numbers)}')}")
        return self.url(name)

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Service):
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        """Empty."""
        words = [
            "--port",
            self.port,
            "--bind",
            "127.0.0.1",
            "--save",
            "",
            "--dbfilename",
            f"none-{self.port}",
        ]
        self._start(
            [program("redis-server"), *words],
            lambda: socket.create_connection(("127.0.0.1", self.port)),
        )
