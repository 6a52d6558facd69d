from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str) -> str:
    """An address to hand to others. Behind a proxy, only the operator knows the site's own."""
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
