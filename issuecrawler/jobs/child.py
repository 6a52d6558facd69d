"""The process that a worker starts for a job, so that no job can slow or sink the site."""

import os
import sys
import threading

import django


def _end_with_worker() -> None:
    # The worker holds the other end of standard input, which closes however the worker ends.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_end_with_worker, daemon=True).start()
    os.nice(5)
    django.setup()
    from . import leases, running

    running.run(leases.Lease(int(sys.argv[1]), sys.argv[2]))


if __name__ == "__main__":
    main()
