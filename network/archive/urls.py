from django.urls import path

from . import views

urlpatterns = [
    path("networks/", views.manager, name="networks"),
    path("networks/<int:pk>/", views.network, name="network"),
    path("networks/<int:pk>/tune/", views.tune, name="tune"),
    path("networks/<int:pk>/network.<str:ending>", views.download, name="download"),
    path("issue-network.xsd", views.schema, name="schema"),
]
