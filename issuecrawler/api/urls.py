from django.urls import path

from . import archive, blogs, crawls, datasets, networks, schedules
from .base import api
from .documentation import documentation

for part in (crawls, networks, schedules, datasets, blogs, archive):
    api.add_router("", part.router)

urlpatterns = [path("docs", documentation, name="api-docs"), path("", api.urls)]
