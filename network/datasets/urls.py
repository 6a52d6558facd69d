from django.urls import path

from network.archive.views.manager import for_its_owner

from .views import checking, datasets

urlpatterns = [
    path("datasets/", datasets.datasets, name="datasets"),
    path("datasets/example/", datasets.example, name="example-dataset"),
    path("datasets/<int:pk>/", datasets.dataset, name="dataset"),
    path("datasets/<int:pk>/cut/", datasets.cut, name="cut"),
    path("datasets/<int:pk>/past/", datasets.past, name="past"),
    path("datasets/<int:pk>/delete/", datasets.delete, name="delete-dataset"),
    path("networks/<int:pk>/ledger/", for_its_owner(checking.ledger), name="ledger"),
    path("networks/<int:pk>/candidates/", for_its_owner(checking.candidates), name="candidates"),
    path("networks/<int:pk>/links.csv", for_its_owner(checking.each_link), name="each-link"),
]
