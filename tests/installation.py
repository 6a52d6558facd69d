"""The real command in real processes, on a data directory of its own."""

import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urljoin

import psycopg
import requests

PASSWORD = "tidal barrage 7"
COMMAND = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


class Installation:
    port = 0

    def __init__(self, folder, web, command=COMMAND):
        self.folder, self.command, self.processes = folder, command, []
        own = {"ISSUECRAWLER_DATA_DIR": str(folder / "data"), "ISSUECRAWLER_DELAY": "0"}
        self.environment = os.environ | web.environment() | own

    def start(self, *words, errors=subprocess.PIPE):
        pipes = {"stdout": subprocess.PIPE, "stderr": errors, "text": True}
        command = [*self.command, *map(str, words)]
        self.processes.append(
            subprocess.Popen(command, env=self.environment, cwd=self.folder, **pipes)
        )
        return self.processes[-1]

    def start_daemon(self, *words):
        """The process, once it runs, and what it has said. Its errors go to `log`."""
        with (self.folder / "log").open("a") as log:
            process, greeting = self.start(*words, errors=log), ""
        while "Ctrl-C" not in greeting:
            line = process.stdout.readline()
            assert line, self.log
            greeting += line
        return process, greeting

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def worker(self):
        return self.start_daemon("worker")[0]

    def run(self, *words, status=0):
        process = self.start(*words)
        out, errors = process.communicate(timeout=120)
        assert process.returncode == status, errors
        return out + errors

    def serve(self):
        self.server, greeting = self.start_daemon("serve", "--port", self.port)
        self.url, *rest = re.findall(r"http://\S+", greeting)
        self.url, self.set_up_link = self.url.rstrip("/"), rest[0] if rest else None

    def administrator(self):
        visitor = Visitor(self)
        visitor.post(self.set_up_link, username="ada", password1=PASSWORD, password2=PASSWORD)
        return visitor

    def query(self, sql):
        if url := self.environment.get("ISSUECRAWLER_DATABASE_URL"):
            connection = psycopg.connect(url, autocommit=True)
        else:
            connection = sqlite3.connect(
                self.folder / "data" / "issuecrawler.sqlite3", timeout=30, isolation_level=None
            )
        with closing(connection):
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def close(self):
        while self.processes:
            (process := self.processes.pop()).kill()
            process.communicate()


class Visitor:
    def __init__(self, installation):
        self.installation, self.session = installation, requests.Session()
        self.session.trust_env = False

    def get(self, path):
        return self.session.get(urljoin(self.installation.url, path))

    def post(self, path, files=None, **data):
        if "csrftoken" not in self.session.cookies:
            self.get("/sign-in/")
        data["csrfmiddlewaretoken"] = self.session.cookies["csrftoken"]
        url = urljoin(self.installation.url, path)
        response = self.session.post(url, data, files=files)
        response.raise_for_status()
        return response

    def launch(self, starts, **settings):
        draft = self.post("/", text=starts).url
        return self.post(f"{draft}launch/", title="Test", **settings).url
