"""The process that a worker starts for a job, so that no job can slow or sink the site."""

import logging
import os
import sys
import threading

import django

from issuecrawler import startup


def _end_with_worker() -> None:
    # The worker holds the other end of standard input, which closes however the worker ends.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_end_with_worker, daemon=True).start()
    os.nice(10)
    django.setup()
    startup.give_up_locks_when_frozen()
    from django.db import Error

    from . import leases, running

    try:
        running.run(leases.Lease(int(sys.argv[1]), sys.argv[2]))
    except Error as error:
        logging.getLogger(__package__).warning("The database could not be used: %s", error)
    os._exit(0)  # tidying up millions of objects would only keep its place taken


if __name__ == "__main__":
    main()
