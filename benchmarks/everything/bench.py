"""An installation on a loopback web, and a stopwatch for each of its interfaces."""

import re
import statistics
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import psutil
import requests

from tests.installation import Installation, until
from tests.loopback import Web

PAGE_MS = 200


class Timing(NamedTuple):
    ms: float  # the median, where it is done several times
    first: float
    megabytes: int  # of the largest process that took part
    goal: int


class Bench:
    def __init__(self, folder: Path, scale: int, seed: int) -> None:
        self.folder, self.scale, self.seed = folder, scale, seed
        self.timings: dict[tuple[str, str], Timing] = {}
        self.web = Web(folder)
        self.site = Installation(folder, self.web)

    def __enter__(self) -> Self:
        self.site.serve()
        self.visitor = self.site.administrator()
        page = self.visitor.post("/account/tokens/", title="Benchmark").text
        self._token = re.search(r'id="copy-token">([^<]+)', page)[1]
        return self

    def __exit__(self, *error: object) -> None:
        self.site.close()
        self.web.close()

    def timed(
        self, interface: str, what: str, work: Callable[[], Any], times: int = 1, goal: int = 0
    ) -> Any:
        server, done = psutil.Process(self.site.server.pid), threading.Event()
        most, runs = 0, []

        def watch() -> None:
            nonlocal most
            while True:
                with suppress(psutil.Error):
                    last = self.site.processes[-1]
                    root = psutil.Process(last.pid) if interface == "command" else server
                    if interface != "command" or last is not self.site.server:
                        for process in (root, *root.children(recursive=True)):
                            most = max(most, process.memory_info().rss >> 20)
                if done.wait(0.05):
                    return

        (watcher := threading.Thread(target=watch, daemon=True)).start()
        for _ in range(times):
            started = time.perf_counter()
            result = work()
            runs.append(1000 * (time.perf_counter() - started))
        done.set()
        watcher.join()
        self.timings[interface, what] = Timing(statistics.median(runs), runs[0], most, goal)
        return result

    def pages(self, title: str, base: str, *paths: str, goal: int = PAGE_MS) -> None:
        """Ordinary ones, unless the goal is 0."""
        for path in paths:
            what = f"{title} {re.sub(r'=[^&]*[.][^&]*', '=…', path)}".strip()
            self.timed(
                "page", what, lambda path=path: self.get(base + path), 5 if goal else 1, goal
            )

    def get(self, path: str) -> requests.Response:
        (answer := self.visitor.get(path)).raise_for_status()
        return answer

    def form(self, what: str, path: str, goal: int = 0, **fields: Any) -> str:
        """Send a form, and wait for any job that it starts. The page at which that ends."""
        return self.timed("page", what, lambda: self.send(path, **fields), goal=goal)

    def send(self, path: str, **fields: Any) -> str:
        before = self.site.query("SELECT max(id) FROM jobs_job")
        files = {
            name: (file.name, fields.pop(name).read_bytes())
            for name, file in list(fields.items())
            if isinstance(file, Path)
        }
        answer = self.visitor.post(path, files=files, **fields)
        assert not (errors := re.findall(r'class="errorlist.*', answer.text)), errors
        url = answer.url
        if self.site.query("SELECT max(id) FROM jobs_job") == before:
            return url
        self._wait()
        return self.get(url).url

    def api(self, what: str, method: str, path: str, file: Path | None = None, **body: Any) -> Any:
        """With any job that it starts, whose last state is then the answer."""

        def work() -> Any:
            answer = self.call(method, path, file, **body)
            if answer.status_code == 202:
                self._wait()
                if "kind" in answer.json():
                    answer = self.call("GET", f"/jobs/{answer.json()['id']}")
            return answer.json() if method != "GET" and answer.content else None

        is_plain = method == "GET" and "/export/" not in path and "/rows/" not in path
        return self.timed("API", what, work, *(5, PAGE_MS) if is_plain else ())

    def call(self, method: str, path: str, file: Path | None = None, **body: Any) -> Any:
        answer = self.visitor.session.request(
            method,
            f"{self.site.url}/api{path}",
            json=body or None,
            files=file and {"file": (file.name, file.read_bytes())},
            headers={"Authorization": f"Bearer {self._token}"},
        )
        assert answer.ok, f"{path}: {answer.text}"
        return answer

    def command(self, what: str, *words: object, goal: int = 0) -> None:
        self.timed("command", what, lambda: self.site.run(*words), 5 if goal else 1, goal)

    def _wait(self) -> None:
        active = "SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running') AND queue != 'checks'"
        until(lambda: not self.site.query(active), 900)
        failed = self.site.query("SELECT error FROM jobs_job WHERE state = 'failed'")
        assert not failed, failed
