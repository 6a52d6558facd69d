"""Tokens, paging and errors, for every part of the API."""

from typing import Annotated, Any

from django import forms
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI, Schema
from ninja.errors import AuthenticationError, ValidationError
from ninja.security import HttpBearer
from pydantic import ConfigDict, Field

import network
from issuecrawler.accounts import privileges, tokens
from issuecrawler.accounts.models import User
from issuecrawler.accounts.privileges import Privilege
from network.method.errors import InputError

PAGE_SIZE = 100

Count = Annotated[int, Field(ge=0, lt=2**31)]


class Given(Schema):
    """What a caller sends. A misspelt setting must not pass for the default."""

    model_config = ConfigDict(extra="forbid")


class TokenAuth(HttpBearer):
    def __init__(self, privilege: Privilege) -> None:
        super().__init__()
        self.privilege = privilege

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.holder(token):
            privileges.require(user, self.privilege)
            request.user = user
        return user


api = NinjaAPI(
    title="Issue Crawler",
    version=network.__version__,
    urls_namespace="api",
    docs_url=None,
    auth=TokenAuth(Privilege.CRAWL),
)


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """What a page's form makes of some values."""
    if not form.is_valid():
        errors = (
            f"{name}: {own[0]}".removeprefix("__all__: ") for name, own in form.errors.items()
        )
        raise InputError(" ".join(errors))
    return form.cleaned_data


def _words(error: Exception) -> str:
    if isinstance(error, ValidationError):
        places = ((map(str, one["loc"][1:]), one["msg"]) for one in error.errors)
        return " ".join(
            f"{'.'.join(place).removeprefix('given.')}: {why}." for place, why in places
        )
    if isinstance(error, AuthenticationError):
        return "Send a valid token, as “Authorization: Bearer TOKEN”. Your account page makes them."
    if isinstance(error, RequestDataTooBig):
        return "The request is too large."
    return (
        "There is nothing of yours at this address." if isinstance(error, Http404) else str(error)
    )


def _answer(kind: type[Exception], status: int) -> None:
    def answer(request: HttpRequest, error: Any) -> HttpResponse:
        return api.create_response(request, {"detail": _words(error)}, status=status)

    api.add_exception_handler(kind, answer)


_answer(AuthenticationError, 401)
_answer(PermissionDenied, 403)
_answer(Http404, 404)
_answer(RequestDataTooBig, 413)
_answer(InputError, 422)
_answer(ValidationError, 422)
