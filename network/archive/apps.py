from django.apps import AppConfig


class ArchiveConfig(AppConfig):
    name = "network.archive"

    def ready(self) -> None:
        from issuecrawler.jobs import limits

        limits.count_storage("archive.SavedNetwork", "owner")
