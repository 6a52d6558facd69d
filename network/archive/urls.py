from django.urls import include, path

from .views import curation, explaining, manager, maps

one_network = [
    path("", maps.network, name="network"),
    path("tune/", maps.tune, name="tune"),
    path("map.svg", maps.map_file, name="map-file"),
    path("print/", maps.for_print, name="print"),
    path("network.<str:ending>", maps.download, name="download"),
    path("tables/<slug:name>/", explaining.table, name="table"),
    path("actor/", explaining.actor, name="actor"),
    path("edge/", explaining.edge, name="edge"),
    path("curation/", curation.curation, name="curation"),
    path("curation/decide/", curation.decide, name="decide"),
    path("curation/undo/", curation.undo, name="undo"),
    path("details/", manager.details, name="details"),
    path("delete/", manager.delete, name="delete-network"),
]
urlpatterns = [
    path("networks/", manager.manager, name="networks"),
    path("networks/upload/", manager.upload, name="upload"),
    path("networks/<int:pk>/", include(one_network)),
    path("issue-network.xsd", maps.schema, name="schema"),
]
