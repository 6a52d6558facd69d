from django.apps import AppConfig

from issuecrawler.jobs import kinds
from network.archive import evidence


class DatasetsConfig(AppConfig):
    name = "network.datasets"

    def ready(self) -> None:
        kinds.register("import", "network.datasets.running.run_import")
        kinds.register("cut", "network.datasets.running.run_cut")
        kinds.register("past", "network.datasets.running.run_past_crawl", noun="crawl")
        evidence.ELSEWHERE["dataset"] = "network.datasets.views.checking.rows_of_edge"
