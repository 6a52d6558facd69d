from django.apps import AppConfig


class PublicConfig(AppConfig):
    name = "network.public"

    def ready(self) -> None:
        from issuecrawler.jobs import limits

        limits.count_storage("public.Publication", "owner")
