from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from issuecrawler.accounts.models import Level
from issuecrawler.jobs import leases
from issuecrawler.jobs.models import Job
from network.archive.models import SavedNetwork
from network.crawls.models import Crawl, Schedule
from network.crawls.scheduling import launch_due
from tests.loopback import links
from tests.networks import WORKED_EXAMPLE, core, result_of

FIRST = datetime(2021, 3, 1, 8, tzinfo=UTC)
FORM = {
    "title": "Tides",
    "basis": "original",
    "every": 1,
    "unit": "days",
    "first_day": "2021-03-01",
}
FORM |= {"last_day": "2021-03-31", "at": "09:00", "time_zone": "Europe/Amsterdam"}


@pytest.fixture
def clock(monkeypatch, settings):
    """Set the time, in days from the first run, and let the tick look."""
    settings.SESSION_COOKIE_AGE = 10**10

    def clock(days):
        monkeypatch.setattr(timezone, "now", lambda: FIRST + timedelta(days=days))
        launch_due()

    monkeypatch.setattr(timezone, "now", lambda: FIRST - timedelta(days=1))
    return clock


@pytest.fixture
def schedule(clock, client, save, web):
    web.pages |= {site: links(*targets.split()) for site, targets in WORKED_EXAMPLE.items()}

    def schedule(**changes):
        saved = save(
            result_of(WORKED_EXAMPLE, "a.org b.org c.org", by="site", depth=1, iterations=1),
            dated=FIRST - timedelta(days=9),
        )
        client.post(f"/networks/{saved.pk}/schedule/", FORM | changes)
        return Schedule.objects.get()

    return schedule


def next_run():
    return Schedule.objects.get().next_run


def test_a_run_is_launched_once_when_it_is_due(schedule, clock, work):
    schedule()

    clock(-0.001)
    assert not Crawl.objects.exists()
    clock(0)
    work()
    clock(0.5)

    assert Crawl.objects.get().network.title == "Tides, 1 March 2021"
    assert next_run() == FIRST + timedelta(days=1)


def test_downtime_leads_to_one_run_and_none_after_the_last_day(schedule, clock, work):
    schedule()

    for day in (9.5, 9.5, 9.6, 40):
        clock(day)
        work()

    assert Crawl.objects.count() == 1
    assert Schedule.objects.get().state == "ended"


def test_runs_of_one_series_never_overlap(client, schedule, clock, work):
    pk = schedule().pk
    clock(0)
    first = Job.objects.get()

    clock(3)
    assert "Wait for that to end" in client.post(f"/schedules/{pk}/run/", follow=True).text
    assert Job.objects.count() == 1
    leases.cancel(Job.objects.all())
    clock(3.1)
    assert "Wait for that to end" in client.post(f"/jobs/{first.pk}/resume/", follow=True).text
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == [
        "cancelled",
        "queued",
    ]


def test_a_pause_is_not_made_up_for_and_an_edit_sets_the_next_time(client, schedule, clock):
    pk = schedule().pk
    client.post(f"/schedules/{pk}/pause/")
    clock(2.5)
    client.post(f"/schedules/{pk}/pause/", {"resume": ""})
    clock(2.6)
    assert (Crawl.objects.count(), next_run()) == (0, FIRST + timedelta(days=3))

    client.post(f"/schedules/{pk}/", FORM | {"unit": "weeks", "every": 4, "title": "Monthly"})

    assert next_run() == FIRST + timedelta(weeks=4, hours=-1)
    assert "Mon 29 Mar, 09:00 CEST" in client.get(Schedule.objects.get().get_absolute_url()).text


def test_runs_follow_the_core_and_fall_back_when_it_is_too_small(
    client, schedule, clock, work, web
):
    series = schedule(basis="core").series
    for day in range(3):
        clock(day)
        work()

    first, second, third = Crawl.objects.order_by("pk")
    hosts = [sorted(url.split("/")[2] for url in crawl.starts) for crawl in (first, second, third)]
    assert hosts == [["x.org", "y.org"], ["p.org", "q.org"], ["p.org", "q.org"]]
    assert core(second.network.view()) == {}
    assert (
        "so this one started from the core of 1 March 2021"
        in client.get(series.get_absolute_url()).text
    )


def test_heat_sets_the_next_run(schedule, clock, work, web):
    schedule(longest=11)
    clock(0)
    assert next_run() == FIRST + timedelta(days=11)
    stamp = f'<meta property="article:modified_time" content="{(FIRST - timedelta(days=90)).isoformat()}">'
    web.pages |= {"x.org": stamp, "y.org": stamp}

    work()

    assert next_run() == FIRST + timedelta(days=11 - 10 * 0.125)


def test_curation_carries_over_and_does_not_pass_for_leaving(client, schedule, clock, work):
    series = schedule().series
    clock(0)
    work()
    client.post(
        f"/networks/{series.runs.last().pk}/curation/decide/", {"do": "remove", "actor": "x.org"}
    )
    clock(1)
    work()

    assert core(series.runs.last().view()) == {"y.org": 3}
    table = b"".join(client.get(series.get_absolute_url(), {"download": "csv"})).decode()
    assert "left" not in table
    assert table.count("stayed") == 2


def test_a_lowered_level_stops_a_schedule_at_once(clock, client, user, schedule):
    series = schedule().series
    clock(0)

    user.level = Level.MAP_MAKER
    user.save()
    clock(1)

    assert Job.objects.get().state == "cancelled"
    assert "suspended" in client.get(series.get_absolute_url()).text


def test_deleting_a_series_cancels_its_run_and_keeps_its_networks(client, schedule, clock):
    series = schedule().series
    clock(0)

    client.post(f"/series/{series.pk}/delete/")

    assert (Job.objects.get().state, Schedule.objects.count(), SavedNetwork.objects.count()) == (
        "cancelled",
        0,
        1,
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"last_day": "2021-02-01"}, "comes before the first"),
        ({"first_day": "2020-01-01", "last_day": "2020-02-01"}, "No run is left"),
        ({"every": 5, "longest": 3}, "longer than the shortest"),
        ({"last_day": "9999-12-31"}, "Give a year"),
        ({"time_zone": "../etc"}, "not one of the available choices"),
    ],
)
def test_a_timetable_that_cannot_work_is_refused(clock, client, save, changes, message):
    saved = save(result_of(WORKED_EXAMPLE, "a.org b.org"))

    assert message in client.post(f"/networks/{saved.pk}/schedule/", FORM | changes).text
    assert SavedNetwork.objects.get().series is None
