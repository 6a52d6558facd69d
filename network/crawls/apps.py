from django.apps import AppConfig

from issuecrawler.jobs import kinds


class CrawlsConfig(AppConfig):
    name = "network.crawls"

    def ready(self) -> None:
        from issuecrawler.jobs import limits

        limits.count_storage("crawls.Crawl", "job__owner")
        kinds.register("crawl", "network.crawls.running.run_crawl", "crawls", can_salvage=True)
        kinds.register("check", "network.crawls.running.run_check", "checks")
        kinds.at_every_tick("network.crawls.scheduling.launch_due")
