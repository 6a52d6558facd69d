"""How a job reaches the web: by the operator's settings, in turn with the other jobs."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings as site

from issuecrawler.jobs.running import JobFailed, Work
from network.web.client import RouteError
from network.web.lanes import Leases
from network.web.route import Route

from .politeness import SharedLanes


@contextmanager
def routed(
    work: Work, *, delay: float | None = None, is_demo: bool = False
) -> Iterator[tuple[Route, Leases | None]]:
    route = Route(
        delay=site.DELAY if delay is None else delay,
        proxy=site.PROXY,
        allow_private=site.ALLOW_PRIVATE,
        contact=site.CONTACT or site.SITE_URL,
        ca_bundle=site.CA_BUNDLE,
    )
    try:
        if is_demo:
            from network.web.demo.server import demo_route

            with demo_route(route) as demo:
                yield demo, None
        else:
            yield route, SharedLanes(work.lease, route.delay)
    except RouteError as error:
        raise JobFailed(str(error)) from error
