from django.apps import AppConfig

from issuecrawler.jobs import kinds


class CrawlsConfig(AppConfig):
    name = "network.crawls"

    def ready(self) -> None:
        kinds.register("crawl", "network.crawls.running.run_crawl")
        kinds.register("check", "network.crawls.running.run_check")
        kinds.at_every_tick("network.crawls.scheduling.launch_due")
