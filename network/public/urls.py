from django.urls import include, path, re_path

from network.archive.urls import readings

from . import owner_views, views
from .models import KEY

one_publication = [
    *readings(views.for_anybody),
    path("method/", views.for_anybody(views.method), name="public-method"),
    path("atlas/add/", owner_views.add_to_atlas, name="add-to-atlas"),
    path("atlas/remove/", owner_views.take_from_atlas, name="take-from-atlas"),
    path("withdraw/", owner_views.withdraw, name="withdraw"),
]
urlpatterns = [
    path("atlas/", views.atlas, name="atlas"),
    path("archive/", views.archive, name="archive"),
    path("archive/actors/", views.actors, name="public-actors"),
    re_path(f"^archive/(?P<key>{KEY})/", include(one_publication)),
    path("networks/public/", owner_views.own_publications, name="own-publications"),
    path("networks/<int:pk>/publish/", owner_views.publish, name="publish"),
]
