"""Turning a result into a saved network."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from django.db import Error

from issuecrawler import storage
from issuecrawler.accounts.models import User
from issuecrawler.jobs import limits
from network.formats import folders
from network.formats.issue_xml_reading import Opened
from network.method.result import Result

from . import results
from .models import SavedNetwork, Viewable

V = TypeVar("V", bound=Viewable)


@contextmanager
def stored(model: type[V], result: Result, **fields: Any) -> Iterator[V]:
    """Write a result's folder, and give the row for the caller to save in its own transaction.

    The folder is in place before any row names it, and is removed if the row is not saved.
    """
    folder = uuid.uuid4().hex
    usual = {"source": result.about.source, "threshold": 0, "dated": result.about.ended}
    try:
        folders.write_result(result, results.path(folder))
        results.remember(folder, result)
        del result
        network = model(folder=folder, size=storage.size_of(results.path(folder)), **usual | fields)
        network.recount()
        yield network
    except BaseException:
        # If the database cannot say whether the row was saved, the folder stays.
        with suppress(Error):
            if not model._default_manager.filter(folder=folder).exists():
                storage.remove(results.path(folder))
        raise


def save_upload(opened: Opened, *, owner: User | None) -> SavedNetwork:
    limits.check_storage(owner)
    fields = {"title": opened.title, "threshold": opened.threshold or 0, "source": "upload"}
    with stored(SavedNetwork, opened.result, owner=owner, **fields) as network:
        network.save()
    return network
