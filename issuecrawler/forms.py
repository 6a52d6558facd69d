"""What every form in the site shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from network.formats.text import printable
from network.method.errors import InputError


def posted(request: HttpRequest) -> tuple[Any, Any]:
    """The data and files that bind a form, or nothing if the form is only being shown."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def typed(request: HttpRequest, name: str) -> str:
    """What was typed in a search box, as a database can take it."""
    return printable(request.GET.get(name, ""))[:500].strip()


@contextmanager
def as_form_error() -> Iterator[None]:
    """Show what the method or a file reader refuses beside the field that is being cleaned."""
    try:
        yield
    except InputError as error:
        raise forms.ValidationError(str(error)) from None


@contextmanager
def refusals(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Show on a valid form what is refused only when it is acted on."""
    try:
        yield
    except InputError as error:
        form.add_error(field, str(error))


@contextmanager
def as_message(request: HttpRequest) -> Iterator[None]:
    """Show a refusal on the next page, where a button has no field to show it beside."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


def back(request: HttpRequest, otherwise: str, *arguments: object) -> HttpResponse:
    """To the page that the form names as `next`, if that is one of ours."""
    path = request.POST.get("next", "")
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return redirect(path) if is_ours else redirect(otherwise, *arguments)


def deletion(request: HttpRequest, thing: Any, template: str, name: str, then: str) -> HttpResponse:
    """Ask with a template that knows the thing by `name`, and delete it once confirmed."""
    if request.method != "POST":
        return render(request, template, {name: thing})
    thing.delete()
    messages.success(request, f"“{thing.title}” is deleted.")
    return redirect(then)


def uploaded(file: UploadedFile, most: int) -> tuple[bytes, str]:
    """A file's bytes and name. One that is too large is refused without being read."""
    if (file.size or 0) > most:
        raise InputError(f"{file.name} is larger than {most // 1_000_000} MB.")
    return file.read(), file.name or "The file"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class TimeInput(forms.TimeInput):
    input_type = "time"

    def __init__(self) -> None:
        super().__init__(format="%H:%M")
