from django.apps import AppConfig

from issuecrawler.jobs import kinds
from network.archive import evidence


class BlogsConfig(AppConfig):
    name = "network.blogs"

    def ready(self) -> None:
        from issuecrawler.jobs import limits

        limits.count_storage("blogs.Part", "collection__owner")
        kinds.register(
            "collect",
            "network.blogs.running.run_collect",
            "feeds",
            noun="collection",
            can_salvage=True,
        )
        kinds.register("round", "network.blogs.running.run_round", "feeds", can_salvage=True)
        kinds.register(
            "feeds", "network.blogs.running.run_piece", "pieces", noun="piece of a round"
        )
        kinds.register("freeze", "network.blogs.freezing.run_freeze", "cuts", noun="dataset")
        kinds.register("words", "network.blogs.words.run_words", "cuts", noun="keyword network")
        kinds.at_every_tick("network.blogs.operations.launch_rounds")
        kinds.at_every_tick("network.blogs.operations.sweep")
        evidence.ELSEWHERE["words"] = "network.blogs.views.posts.posts_of_edge"
