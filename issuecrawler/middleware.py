import sys
from collections.abc import Callable

from django.db import DataError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from network.method.errors import InputError

from . import storage

View = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(respond: View) -> View:
    """Pages and maps show text from the web, so nothing inline may run or load."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def refusal(
    request: HttpRequest, status: int, heading: str, words: str, *, knows_user: bool = False
) -> HttpResponse:
    """Unless it `knows_user`, it needs no database."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": words}, status=status)
    context = {"heading": heading, "words": words}
    return HttpResponse(
        render_to_string("refusal.html", context, request if knows_user else None), status=status
    )


def _outage(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if storage.is_disk_full(error):
        storage.release_reserve()
        return refusal(request, 507, "The disk is full", storage.DISK_FULL)
    if isinstance(error, OperationalError | InterfaceError):
        return refusal(request, 503, "Please try again", "The database cannot be reached just now.")
    return None


def server_error(request: HttpRequest) -> HttpResponse:
    words = "The fault is ours, and it is in the server’s log. Your networks are unharmed."
    return _outage(request, sys.exception()) or refusal(request, 500, "Something went wrong", words)


class Refusals(MiddlewareMixin):
    """A limit that is met where no form is there to show it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, InputError | DataError):
            return None
        words = (
            str(error)
            if isinstance(error, InputError)
            else "It holds a character that cannot be stored."
        )
        return refusal(request, 400, "That cannot be done", words, knows_user=True)
