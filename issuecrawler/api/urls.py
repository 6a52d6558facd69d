from django.urls import path

from . import archive, crawls, networks, schedules
from .base import api
from .documentation import documentation

for part in (crawls, networks, schedules, archive):
    api.add_router("", part.router)

urlpatterns = [path("docs", documentation, name="api-docs"), path("", api.urls)]
