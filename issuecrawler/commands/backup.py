import os
from argparse import Namespace

from issuecrawler.backups.making import back_up
from network.datasets.parts import appearing
from network.method.errors import InputError

from . import terminal


def run(options: Namespace) -> None:
    """An earlier file of that name stays until the new one is whole."""
    if options.file.exists() and not options.file.is_file():
        raise InputError(f"{options.file} is no file. Give a name such as backup.tar.")
    try:
        with appearing(options.file) as draft:
            draft.touch(mode=0o600)  # it holds the secret key and everybody's work
            with draft.open("wb") as out:
                back_up(out)
                out.flush()
                os.fsync(out.fileno())
    except OSError as error:
        raise InputError(f"{options.file} could not be written: {error.strerror}.") from None
    terminal.say(f"Wrote {options.file} ({options.file.stat().st_size / 10**6:,.1f} MB)")
