"""What the commands share: files in and out, and a crawl that runs in the terminal."""

import gc
import os
import shutil
import signal
import sys
import tempfile
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from issuecrawler.accounts.models import User
from issuecrawler.jobs import leases, running
from issuecrawler.jobs.models import Job
from network.archive import exports, findings
from network.archive.models import SavedNetwork
from network.crawls.models import Crawl
from network.formats import address_lists
from network.method import exclusions
from network.method.errors import InputError
from network.method.tuning import Network


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def read_file(name: str, most: int) -> bytes:
    """A file, or standard input for `-`, read just far enough to know if it is too large."""
    try:
        with Path("/dev/stdin" if name == "-" else name).open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise InputError(f"{name} could not be read: {error.strerror}.") from None


def read_text(name: str) -> str:
    return address_lists.read_text(read_file(name, address_lists.MAX_BYTES), name)


def chosen(options: Namespace, kind: type) -> dict[str, Any]:
    """The options that were given for the fields of a dataclass, with their files read."""
    given = {field.name: getattr(options, field.name, None) for field in fields(kind)}
    values = {
        name: value for name, value in given.items() if value is not None and value is not False
    }
    if options.actors:
        values["declared"] = address_lists.read_declared(read_text(options.actors), options.actors)
    if options.exclusions:
        is_default = options.exclusions == "default" and not Path("default").exists()
        values["exclusions"] = (
            exclusions.DEFAULT
            if is_default
            else address_lists.read_exclusions(read_text(options.exclusions))
        )
    return values


def find_user(name: str | None) -> User | None:
    if name is None:
        return None
    if user := User.objects.filter(username=name).first():
        return user
    raise InputError(f"There is no user called “{name}”.")


def check_delay(delay: float | None) -> None:
    if delay is not None and not 0 <= delay <= 3600:
        raise InputError("--delay must be a number of seconds from 0 to 3600.")


def check_outputs(paths: Sequence[Path]) -> None:
    """Refuse now what could not be written at the end."""
    for path in paths:
        exports.for_file(path.name)
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(
                f"{path} cannot be written. Check that its folder exists and is yours."
            )


def write_outputs(network: Network, paths: Sequence[Path]) -> None:
    for path in paths:
        write_file(path, partial(exports.for_file(path.name).write, network))


def write_file(path: Path, write: Callable[[BinaryIO], object]) -> None:
    try:
        with _replacing(path) as out:
            write(out)
    except OSError as error:
        raise InputError(f"{path} could not be written: {error.strerror}.") from None
    say(f"Wrote {path}")


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """A format that refuses the network must leave any earlier file as it was."""
    if not path.exists():
        try:
            with path.open("wb") as out:
                yield out
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        return
    with tempfile.TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        with path.open("wb") as out:
            shutil.copyfileobj(draft, out)


def run_crawl(crawl: Crawl, outputs: Sequence[Path]) -> None:
    if crawl.job.state != Job.State.DONE:
        again = f"issuecrawler crawl --resume {crawl.job.pk}"
        say(f"Crawl {crawl.job.pk}. If it is stopped, go on with: {again} -o OUT")
        run_job(crawl.job)
        gc.collect()  # what the crawl held makes room for the exports
    deliver(SavedNetwork.objects.get(crawl=crawl), outputs)


def deliver(saved: SavedNetwork, outputs: Sequence[Path]) -> None:
    network = saved.view()
    for line in findings.in_words(network):
        say(line)
    write_outputs(network, outputs)


def run_job(job: Job) -> None:
    """Here and now, on a lease that no server takes over."""
    lease, ended = leases.seize(job.pk), threading.Event()

    def keep_lease() -> None:
        # The lease also ends with the job, but then the command carries on within moments.
        is_lost = not lease.keep(os.getpid(), ended.wait) and not ended.wait(1)
        if is_lost and not Job.objects.filter(pk=job.pk, state=Job.State.DONE).exists():
            say(f"The {job.noun} was cancelled, or taken over by another command.")
            os._exit(1)

    threading.Thread(target=keep_lease, daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with _progress() as show:
            running.run(lease, show)
    except KeyboardInterrupt:
        lease.end(Job.State.CANCELLED)
        say("Stopped. What was done so far is kept.")
        raise
    finally:
        ended.set()
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        sys.exit(f"issuecrawler: {job.error or 'It was cancelled.'}")


@contextmanager
def _progress() -> Iterator[running.Watcher | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn("{task.description}"), BarColumn(20), TextColumn("{task.fields[counts]}")
    with Progress(*columns, console=Console(stderr=True)) as bars:

        def show(progress: dict[str, Any]) -> None:
            if "step" in progress:
                task = bars.task_ids[0] if bars.task_ids else bars.add_task("", total=1, counts="")
                bars.update(
                    task, description=progress["step"], completed=progress["share"], counts=""
                )
            for place, row in enumerate(progress.get("passes", ())):
                if place == len(bars.task_ids):
                    bars.add_task(row["name"], counts="")
                counts = "{actors} sites, {pages:,} pages, {failures:,} failures".format(**row)
                counts += f", {row['colinks']:,} kept" if row["colinks"] is not None else ""
                total = max(row["total"], 1)
                bars.update(
                    bars.task_ids[place], completed=row["pages"], total=total, counts=counts
                )

        yield show
