from django.urls import include, path

from network.crawls import views as crawls

urlpatterns = [
    path("", crawls.home, name="home"),
    path("", include("issuecrawler.accounts.urls")),
    path("", include("issuecrawler.jobs.urls")),
    path("", include("network.crawls.urls")),
    path("", include("network.archive.urls")),
]
