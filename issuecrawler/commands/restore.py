from argparse import Namespace

from django.conf import settings

from issuecrawler.backups.restoring import restore

from . import terminal


def run(options: Namespace) -> None:
    taken = restore(options.file)[:16].replace("T", " ")
    terminal.say(f"Restored the backup of {taken} UTC to {settings.DATA_DIR}")
