from django.urls import path

from . import views

urlpatterns = [
    path("drafts/<int:pk>/", views.draft, name="draft"),
    path("drafts/<int:pk>/remove/", views.remove_starts, name="remove-starts"),
    path("drafts/<int:pk>/launch/", views.launch, name="launch"),
    path("networks/<int:pk>/crawl-again/", views.crawl_again, name="crawl-again"),
    path("example/", views.example, name="example"),
    path("crawls/<int:pk>/try-again/", views.try_again, name="try-again"),
]
