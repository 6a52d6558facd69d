from django.apps import AppConfig

from issuecrawler.jobs import kinds
from network.archive import evidence


class DatasetsConfig(AppConfig):
    name = "network.datasets"

    def ready(self) -> None:
        from issuecrawler.jobs import limits

        limits.count_storage("datasets.Dataset", "owner")
        limits.count_storage("datasets.Cut", "job__owner")
        kinds.register("import", "network.datasets.running.run_import", "imports")
        kinds.register(
            "archives", "network.datasets.running.run_archives", "pieces", noun="piece of an import"
        )
        kinds.register("cut", "network.datasets.running.run_cut", "cuts")
        kinds.register("past", "network.datasets.running.run_past_crawl", "cuts", noun="crawl")
        evidence.ELSEWHERE["dataset"] = "network.datasets.views.checking.rows_of_edge"
