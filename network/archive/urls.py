from collections.abc import Callable

from django.urls import URLPattern, include, path

from issuecrawler.accounts.privileges import View

from .views import curation, explaining, manager, maps, series


def readings(found: Callable[[View], View]) -> list[URLPattern]:
    """The pages that only read a network. `found` finds the network, or refuses the visitor.

    The public ones have the same names, and `reverse` tells them apart by the form of the key.
    """
    return [
        path("", found(maps.network), name="network"),
        path("map.svg", found(maps.map_file), name="map-file"),
        path("print/", found(maps.for_print), name="print"),
        path("network.<str:ending>", found(maps.download), name="download"),
        path("tables/<slug:name>/", found(explaining.table), name="table"),
        path("actor/", found(explaining.actor), name="actor"),
        path("edge/", found(explaining.edge), name="edge"),
    ]


one_network = [
    *readings(manager.for_its_owner),
    path("tune/", maps.tune, name="tune"),
    path("curation/", curation.curation, name="curation"),
    path("curation/decide/", curation.decide, name="decide"),
    path("curation/undo/", curation.undo, name="undo"),
    path("details/", manager.details, name="details"),
    path("delete/", manager.delete, name="delete-network"),
]
urlpatterns = [
    path("networks/", manager.manager, name="networks"),
    path("networks/upload/", manager.upload, name="upload"),
    path("networks/compare/", series.compare, name="compare"),
    path("networks/<int:pk>/", include(one_network)),
    path("series/", series.series_list, name="series-list"),
    path("series/<int:pk>/", series.series, name="series"),
    path("series/<int:pk>/delete/", series.delete_series, name="delete-series"),
    path("issue-network.xsd", maps.schema, name="schema"),
]
