"""What every form in the site shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from network.method.errors import InputError


def posted(request: HttpRequest) -> tuple[Any, Any]:
    """The data and files that bind a form, or nothing if the form is only being shown."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


@contextmanager
def as_form_error() -> Iterator[None]:
    """Show what the method or a file reader refuses beside the field that is being cleaned."""
    try:
        yield
    except InputError as error:
        raise forms.ValidationError(str(error)) from None


def uploaded(file: UploadedFile, most: int) -> tuple[bytes, str]:
    """A file's bytes and name. One that is too large is refused without being read."""
    if (file.size or 0) > most:
        raise InputError(f"{file.name} is larger than {most // 1_000_000} MB.")
    return file.read(), file.name or "The file"
