from django.apps import AppConfig

from issuecrawler.jobs import kinds
from network.archive import evidence


class BlogsConfig(AppConfig):
    name = "network.blogs"

    def ready(self) -> None:
        kinds.register("collect", "network.blogs.running.run_collect", noun="collection")
        kinds.register("round", "network.blogs.running.run_round")
        kinds.register("freeze", "network.blogs.freezing.run_freeze", noun="dataset")
        kinds.register("words", "network.blogs.words.run_words", noun="keyword network")
        kinds.at_every_tick("network.blogs.operations.launch_rounds")
        kinds.at_every_tick("network.blogs.operations.sweep")
        evidence.ELSEWHERE["words"] = "network.blogs.views.posts.posts_of_edge"
