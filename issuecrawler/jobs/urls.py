from django.urls import path

from . import views

urlpatterns = [
    path("lobby/", views.lobby, name="lobby"),
    path("jobs/", views.all_jobs, name="all-jobs"),
    path("jobs/<int:pk>/", views.job, name="job"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="cancel-job"),
    path("jobs/<int:pk>/discard/", views.discard, name="discard-job"),
    path("jobs/<int:pk>/resume/", views.resume, name="resume-job"),
]
