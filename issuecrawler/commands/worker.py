import signal
from argparse import Namespace

from issuecrawler.jobs import workers
from issuecrawler.jobs.supervising import stopping


def run(options: Namespace) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopping.set())
    with workers.working():
        print("The worker is running. Press Ctrl-C to stop.", flush=True)
        stopping.wait()
