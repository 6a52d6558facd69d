from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Field, Path, Query, Router, Schema
from ninja.pagination import PageNumberPagination, paginate

from issuecrawler.links import absolute
from network.archive import exports
from network.public import publishing
from network.public.forms import SearchForm
from network.public.models import Publication

from .base import PAGE_SIZE, Count, cleaned
from .networks import ENDINGS, Summary

router = Router(tags=["Archive"], auth=None)


class Terms(Schema):
    urls: str = Field("", description="Addresses, spelled any way, with spaces between them.")
    organisations: str = Field("", description="Parts of names, with commas between them.")
    any_actor: bool = Field(False, description="One of these actors is enough.")
    keywords: str = ""
    since: date | None = None
    until: date | None = None
    only_atlas: bool = False


class PublicSummary(Summary):
    key: str
    credit: str
    description: str
    in_atlas: bool
    url: str
    citation: str

    @staticmethod
    def resolve_url(publication: Publication, context: dict[str, Any]) -> str:
        return absolute(context["request"], publication.get_absolute_url())

    @staticmethod
    def resolve_citation(publication: Publication, context: dict[str, Any]) -> str:
        return publishing.citation(publication, PublicSummary.resolve_url(publication, context))


@router.get("/archive", response=list[PublicSummary])
@paginate(PageNumberPagination, page_size=PAGE_SIZE)
def search(request: HttpRequest, terms: Query[Terms]) -> Any:
    """The public networks that fit all the terms given, the newest first."""
    form = SearchForm(terms.model_dump())
    cleaned(form)
    return form.search.networks()


@router.get("/archive/{slug:key}/export/{ending}")
def export_public(
    request: HttpRequest,
    key: str,
    ending: str = Path(description=ENDINGS),
    authority: Count | None = Query(None, description="In place of the published threshold."),
) -> HttpResponseBase:
    """A map or a data file of a public network."""
    return exports.download(get_object_or_404(Publication, key=key).view(authority), ending)
