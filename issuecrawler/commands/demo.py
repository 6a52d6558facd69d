from argparse import Namespace

from network.crawls import launching

from . import terminal


def run(options: Namespace) -> None:
    terminal.check_outputs(options.output)
    owner = terminal.find_user(options.user)
    crawl = launching.create_demo(owner=owner, title=options.name or "", detached=True)
    terminal.run_crawl(crawl, options.output)
