from datetime import datetime
from typing import Any

from django.http import HttpResponseBase
from ninja import Field, File, Path, Query, Router, Schema, Status, UploadedFile
from ninja.pagination import PageNumberPagination, paginate

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Privilege, Request
from network.archive import exports, saving
from network.archive.forms import DetailsForm, UploadForm
from network.archive.models import SavedNetwork
from network.archive.views.manager import own_network
from network.method.paragraph import methods_paragraph
from network.method.tuning import Tuner

from .base import PAGE_SIZE, Count, Given, TokenAuth, cleaned

router = Router(tags=["Networks"])
ENDINGS = f"One of {', '.join(export.ending for export in exports.EXPORTS)}."


class Summary(Schema):
    title: str
    keywords: str
    source: str = Field(description="Such as crawl, demo or upload.")
    dated: datetime
    threshold: int
    core_size: int


class OwnSummary(Summary):
    id: int
    series: int | None = Field(validation_alias="series_id")


class Step(Schema):
    threshold: int
    actors: int = Field(description="In the core.")
    categories: list[str]


class Details(OwnSummary):
    notes: str
    diversity: int
    heat: float | None
    steps: list[Step] = Field(description="What each threshold would leave.")
    methods_paragraph: str


class Changes(Given):
    threshold: Count | None = None
    title: str | None = None
    keywords: str | None = None
    notes: str | None = None


def _details(saved: SavedNetwork) -> dict[str, Any]:
    network = saved.view()
    return vars(saved) | {
        "diversity": network.diversity,
        "heat": network.heat,
        "steps": [step._asdict() for step in Tuner(network.result).steps(network.threshold)],
        "methods_paragraph": methods_paragraph(network),
    }


@router.get("/networks", response=list[OwnSummary])
@paginate(PageNumberPagination, page_size=PAGE_SIZE)
def list_networks(request: Request) -> Any:
    """Your networks, the newest first."""
    return privileges.own(request.user, SavedNetwork.objects.defer("decisions")).order_by("-pk")


@router.post("/networks", response={201: Details})
def upload(request: Request, file: File[UploadedFile]) -> Status:
    """Upload a network file, as the form field “file”."""
    opened = cleaned(UploadForm({}, request.FILES))["file"]
    return Status(201, _details(saving.save_upload(opened, owner=request.user)))


@router.get("/networks/{int:id}", response=Details)
def network(request: Request, id: int) -> dict[str, Any]:
    """A network's figures. The export “json” has its actors and links."""
    return _details(own_network(request, id))


@router.patch("/networks/{int:id}", response=Details, auth=TokenAuth(Privilege.TUNE))
def tune(request: Request, id: int, given: Changes) -> dict[str, Any]:
    """Set the authority threshold, or the name, keywords or notes."""
    saved = own_network(request, id)
    form = DetailsForm(vars(saved) | given.model_dump(exclude_none=True), instance=saved)
    saved.save(update_fields=cleaned(form))
    if given.threshold is not None:
        saved.tune(given.threshold)
    return _details(saved)


@router.delete("/networks/{int:id}", response={204: None})
def delete(request: Request, id: int) -> Status:
    """Delete a network. Its public versions stay."""
    own_network(request, id).delete()
    return Status(204, None)


@router.get("/networks/{int:id}/export/{ending}")
def export(
    request: Request,
    id: int,
    ending: str = Path(description=ENDINGS),
    authority: Count | None = Query(None, description="In place of the saved threshold."),
    prospects: bool = False,
) -> HttpResponseBase:
    """A map or a data file."""
    return exports.download(own_network(request, id).view(authority, prospects=prospects), ending)
