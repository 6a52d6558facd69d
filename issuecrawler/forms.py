"""What every form in the site shares."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.http import HttpRequest

from network.method.errors import InputError


def posted(request: HttpRequest) -> tuple:
    """The data and files that bind a form, or nothing if the form is only being shown."""
    return (request.POST, request.FILES) if request.method == "POST" else ()


@contextmanager
def as_form_error() -> Iterator[None]:
    """Show what the method or a file reader refuses beside the field that is being cleaned."""
    try:
        yield
    except InputError as error:
        raise forms.ValidationError(str(error)) from None
