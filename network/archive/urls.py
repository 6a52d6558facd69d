from django.urls import path

from . import views

urlpatterns = [
    path("networks/", views.manager, name="networks"),
    path("networks/<int:pk>/", views.network, name="network"),
]
