from argparse import Namespace

from django.utils import timezone

from network.archive import findings, saving
from network.formats import uploads
from network.method import tuning
from network.method.errors import InputError

from . import terminal


def run(options: Namespace) -> None:
    terminal.check_outputs(options.output)
    if options.authority is not None and not 0 <= options.authority < 2**31:
        raise InputError("--authority must be 0 or more.")
    owner = terminal.find_user(options.user)
    data = terminal.read_file(options.file, uploads.MAX_BYTES)
    opened = uploads.read_network(data, options.file, timezone.now())
    threshold = opened.threshold if options.authority is None else options.authority
    opened = opened._replace(title=(options.name or opened.title)[:200], threshold=threshold)
    saving.save_upload(opened, owner=owner)
    network = tuning.view(opened.result, threshold, title=opened.title)
    terminal.say(findings.size_in_words(network))
    terminal.write_outputs(network, options.output)
