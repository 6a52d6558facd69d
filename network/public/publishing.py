"""Making a network public, and withdrawing it."""

from collections.abc import Collection
from typing import Any

from django.db import transaction

from issuecrawler.accounts import privileges
from issuecrawler.accounts.models import User
from issuecrawler.jobs import limits
from network.archive import saving
from network.archive.models import SavedNetwork
from network.method.freezing import frozen
from network.method.paragraph import day

from . import index
from .models import Publication, Withdrawal


def publish(
    saved: SavedNetwork, *, owner: User, tags: Collection[str] = (), **fields: Any
) -> Publication:
    """Freeze a network as it is now, at its threshold and with its curation."""
    privileges.require(
        owner,
        privileges.Privilege.PUBLISH if fields.get("in_atlas") else privileges.Privilege.ARCHIVE,
    )
    limits.check_storage(owner)
    fields |= {name: getattr(saved, name) for name in ("source", "threshold", "dated")}
    with saving.stored(
        Publication, frozen(saved.result, tags=tags), owner=owner, network=saved, **fields
    ) as new:
        new.words = index.folded(f"{new.title} {new.keywords} {new.credit} {new.description}")
        members = index.entries(new.view())
        with transaction.atomic():
            new.save(force_insert=True)
            index.add(new, members)
    return new


@transaction.atomic
def withdraw(publication: Publication) -> None:
    index.remove(publication)
    Withdrawal.objects.get_or_create(key=publication.key)
    publication.delete()


def citation(publication: Publication, address: str) -> str:
    kind = "Uploaded network" if publication.is_upload else "Issue network"
    title = f"{publication.title} [{kind}, {day(publication.dated)}]"
    first, *rest = filter(None, [publication.credit, title])
    parts = [f"{first} ({publication.created.year})", *rest, "Issue Crawler Archive"]
    return f"{'. '.join(parts)}. {address}"
