from django.urls import include, path

from network.crawls import views as crawls

from . import health

urlpatterns = [
    path("", crawls.home, name="home"),
    path("health", health.health, name="health"),
    path("api/", include("issuecrawler.api.urls")),
    path("", include("issuecrawler.accounts.urls")),
    path("", include("issuecrawler.jobs.urls")),
    path("", include("network.crawls.urls")),
    path("", include("network.archive.urls")),
    path("", include("network.public.urls")),
    path("", include("network.datasets.urls")),
    path("", include("network.blogs.urls")),
]
handler500 = "issuecrawler.middleware.server_error"
