from django.urls import path

from . import schedule_views, views

urlpatterns = [
    path("drafts/<int:pk>/", views.draft, name="draft"),
    path("drafts/<int:pk>/remove/", views.remove_starts, name="remove-starts"),
    path("drafts/<int:pk>/launch/", views.launch, name="launch"),
    path("networks/<int:pk>/crawl-again/", views.crawl_again, name="crawl-again"),
    path("networks/<int:pk>/schedule/", schedule_views.new, name="add-schedule"),
    path("schedules/<int:pk>/", schedule_views.edit, name="edit-schedule"),
    path("schedules/<int:pk>/pause/", schedule_views.pause, name="pause-schedule"),
    path("schedules/<int:pk>/run/", schedule_views.run_now, name="run-schedule"),
    path("example/", views.example, name="example"),
    path("crawls/<int:pk>/try-again/", views.try_again, name="try-again"),
]
