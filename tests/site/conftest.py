import gc

import pytest

from issuecrawler.jobs import leases, running


@pytest.fixture
def work(web, settings, db):
    """Run the jobs that wait, here and now, on the loopback web."""
    settings.PROXY, settings.CA_BUNDLE, settings.DELAY = f"http://{web.host}", str(web.bundle), 0
    thresholds = gc.get_threshold()

    def work(queue="long"):
        while lease := leases.claim(queue):
            running.run(lease)

    yield work
    gc.set_threshold(*thresholds)
