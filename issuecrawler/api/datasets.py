from datetime import date
from typing import Any, Literal

from django.http import HttpResponseBase
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import PageNumberPagination, paginate

from issuecrawler.accounts import privileges
from issuecrawler.accounts.privileges import Request
from issuecrawler.jobs import tasks
from network.archive import exports
from network.archive.views.manager import own_network
from network.datasets import operations
from network.datasets.inspecting import Rows
from network.datasets.models import Dataset
from network.datasets.views.checking import slice_of
from network.datasets.views.datasets import own_dataset
from network.formats.link_columns import ROLES
from network.method.actors import ActorRule
from network.method.errors import InputError
from network.method.exclusions import Exclusions
from network.method.naming import Naming
from network.method.recipes import TESTS, Filter, Recipe

from .base import PAGE_SIZE, Count, Given
from .crawls import DeclaredActor, JobState, Launch

router = Router(tags=["Datasets"])


class DatasetState(Schema):
    id: int
    title: str
    state: str
    job: int | None = Field(validation_alias="job_id")
    titles: list[str] = Field(description="Of the columns that filters can use.")


class RowFilter(Given):
    column: str
    test: str = Field(description=f"One of: {', '.join(TESTS)}.")
    value: str


class NewCut(Given):
    datasets: list[Count] = Field(min_length=1, max_length=400)
    title: str = ""
    save_as: str = Field("", description="A name under which to save the recipe.")
    since: date | None = None
    until: date | None = None
    kind: Literal["anchor", "embed", "all"] = "anchor"
    filters: list[RowFilter] = []
    one_harvest: bool = Field(True, description="Only a site’s largest in each period.")
    level: Literal["actor", "host", "domain"] = "actor"
    declared: list[DeclaredActor] = []
    only_declared: bool = False
    exclusions: list[str] = []
    drop_buttons: bool = Field(False, description="Share buttons and short links.")
    weight: Literal["links", "pages", "once"] = "links"
    self_links: bool = False
    least_weight: float = 0
    series: Literal["month", "year", "dataset"] | None = None

    def recipe(self) -> Recipe:
        lists = {
            "filters": tuple(Filter(**one.model_dump()) for one in self.filters),
            "declared": tuple(actor.declared() for actor in self.declared),
            "exclusions": tuple(self.exclusions),
        }
        ActorRule(lists["declared"])
        Exclusions(self.exclusions)
        return Recipe(
            **self.model_dump(exclude={"datasets", "title", "save_as"}, exclude_none=True) | lists
        )


class PastLaunch(Launch):
    day: date | None = Field(None, description="By default, the dataset’s last.")


@router.get("/datasets", response=list[DatasetState])
@paginate(PageNumberPagination, page_size=PAGE_SIZE)
def list_datasets(request: Request) -> Any:
    """Your datasets, the newest first."""
    return privileges.own(request.user, Dataset.objects.select_related("job")).order_by("-pk")


@router.post("/datasets", response={202: DatasetState})
def import_dataset(
    request: Request,
    file: File[list[UploadedFile] | None] = None,
    on_server: Form[list[str] | None] = None,
    title: Form[str] = "",
    date_order: Form[Literal["", "dmy", "mdy"]] = "",
) -> Status:
    """Import each form field “file”, and each name “on_server” in the operator's folder.

    Where columns are not recognised, give “source_column”, “target_column” and so on.
    """
    columns = {
        role: request.POST[f"{role}_column"] for role in ROLES if f"{role}_column" in request.POST
    }
    new = operations.receive(file or (), on_server or (), owner=request.user, title=title)
    try:
        tasks.enqueue(operations.start_import(new, {"columns": columns, "date_order": date_order}))
    except InputError:
        new.delete()
        raise
    return Status(202, own_dataset(request, new.pk))


@router.get("/datasets/{int:id}", response=DatasetState)
def dataset(request: Request, id: int) -> Dataset:
    """A dataset. Its state is “ready” once it is imported."""
    return own_dataset(request, id)


@router.delete("/datasets/{int:id}", response={204: None})
def delete_dataset(request: Request, id: int) -> Status:
    """Delete a dataset. The networks that were cut from it stay."""
    own_dataset(request, id).delete()
    return Status(204, None)


@router.post("/datasets/{int:id}/metadata", response=DatasetState)
def join_metadata(
    request: Request, id: int, file: File[UploadedFile], key: Form[str] = ""
) -> Dataset:
    """Join the table in the form field “file” by the column “key”, or by the one that both have."""
    operations.join_metadata(found := own_dataset(request, id), file, key)
    return found


@router.post("/datasets/{int:id}/crawl", response={202: JobState})
def crawl_the_past(request: Request, id: int, given: PastLaunch) -> Status:
    """Crawl a dataset in place of the live web."""
    found, settings = own_dataset(request, id), given.settings(request.user)
    job = operations.crawl_the_past(
        found, given.addresses(), settings, given.day, owner=request.user, **given.words()
    )
    tasks.enqueue(job)
    return Status(202, job)


@router.post("/cuts", response={202: JobState})
def cut(request: Request, given: NewCut) -> Status:
    """Cut a network or a series. Any choice other than the default needs the level Cartographer."""
    datasets, recipe = [own_dataset(request, pk) for pk in given.datasets], given.recipe()
    operations.permit(request.user, recipe)
    job = operations.cut(
        datasets, recipe, owner=request.user, title=given.title, save_as=given.save_as
    ).job
    tasks.enqueue(job)
    return Status(202, job)


@router.get("/networks/{int:id}/ledger")
def ledger(request: Request, id: int) -> dict[str, Any]:
    """What became of each row of the datasets that a network was cut from."""
    whole = slice_of(own_network(request, id)).cut.ledger or {}
    return {name: value for name, value in whole.items() if name != "reasons"}


@router.get("/networks/{int:id}/trace")
def trace(request: Request, id: int, address: str) -> list[dict[str, str]]:
    """Each step from an address to its actor, under a network's recipe."""
    steps = Naming(Recipe.from_json(slice_of(own_network(request, id)).cut.recipe)).trace(address)
    return [dict(zip(("step", "outcome", "rule"), step, strict=True)) for step in steps]


@router.get("/networks/{int:id}/rows/{table}")
def rows(request: Request, id: int, table: Literal["links", "candidates"]) -> HttpResponseBase:
    """As CSV: every link of a cut network with its actors, or its undeclared targets."""
    saved = own_network(request, id)
    found = Rows(slice_of(saved))
    write = found.write_links if table == "links" else found.write_candidates
    return exports.attachment(write, f"{saved.title} {table}", "csv", exports.CSV)
