import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from issuecrawler.jobs import leases, limits, queues
from issuecrawler.jobs.leases import LeaseLost
from issuecrawler.jobs.models import Job
from network.crawls.politeness import SharedLanes
from tests.services import ON_POSTGRESQL


def queue(users, *owners):
    return [Job.objects.create(kind="crawl", title=name, owner=users[name]) for name in owners]


def expire():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))


def test_users_take_turns_however_many_jobs_each_has_queued(client, users):
    a1, a2, a3, b1, b2, c1 = queue(users, *["map_maker"] * 3, *["cartographer"] * 2, "publisher")

    assert queues.waiting("crawls") == [a1, b1, c1, a2, b2, a3]
    client.force_login(users["publisher"])
    assert "3rd in the queue" in client.get("/lobby/").text
    assert [leases.claim("crawls").job_id for _ in range(5)] == [j.pk for j in (a1, b1, c1, a2, b2)]


def test_one_user_cannot_take_every_place(users):
    queue(users, *["map_maker"] * 4)

    assert [bool(leases.claim("crawls")) for _ in range(4)] == [True] * 3 + [False]


def test_whoever_was_served_longest_ago_goes_next(users):
    _, second, other = queue(users, "map_maker", "map_maker", "publisher")

    leases.claim("crawls").end(Job.State.DONE)

    assert queues.waiting("crawls") == [other, second]


def test_an_expired_lease_is_queued_again_and_its_holder_can_write_no_more(users):
    queue(users, "map_maker")
    old = leases.claim("crawls")
    expire()

    leases.recover_expired()
    new = leases.claim("crawls")
    old.end(Job.State.DONE)

    assert new.job_id == old.job_id
    assert Job.objects.get().state == "running"
    with pytest.raises(LeaseLost), old.held():
        pass


def test_a_job_that_keeps_dying_fails(users):
    queue(users, "map_maker")

    for _ in range(leases.MAX_MISHAPS):
        leases.claim("crawls").abandon()

    assert "died 5 times" in Job.objects.get(state="failed").error


def test_no_server_takes_over_a_commands_job(db):
    job = Job.objects.create(kind="crawl", detached=True)
    assert leases.claim("crawls") is None
    leases.seize(job.pk)
    expire()

    leases.recover_expired()

    assert leases.claim("crawls") is None
    assert Job.objects.get().state == "failed"


def test_the_lobby_makes_no_more_queries_for_more_jobs(
    client, user, users, django_assert_max_num_queries
):
    queue(users, *["cartographer"] * 30)

    with django_assert_max_num_queries(8):
        assert client.get("/lobby/").text.count("in the queue") == 30


def test_a_lane_is_handed_over_with_its_next_start(users):
    queue(users, "map_maker", "publisher")
    one, other = (SharedLanes(leases.claim("crawls"), delay=1) for _ in range(2))
    nothing = {"take": (), "give": {}, "pause": {}}

    assert list(one.trade(**nothing | {"take": ["a.org"]}).granted) == ["a.org"]
    assert other.trade(**nothing | {"take": ["a.org"]}).granted == {}
    assert one.trade(**nothing).asked_back == ["a.org"]
    one.trade(**nothing | {"give": {"a.org": 123.0}, "pause": {"b.org": 9e9}})
    assert one.trade(**nothing | {"take": ["a.org"]}).granted == {}
    assert other.trade(**nothing | {"take": ["a.org"]}) == ({"a.org": 123.0}, ["a.org"], ["b.org"])


def test_the_lane_of_a_deleted_job_rests_before_its_next_request(users):
    first, _ = queue(users, "map_maker", "publisher")
    one, other = (SharedLanes(leases.claim("crawls"), delay=1) for _ in range(2))
    one.trade(take=["a.org"], give={}, pause={})

    first.delete()
    deleted = timezone.now().timestamp()

    assert other.trade(take=["a.org"], give={}, pause={}).granted["a.org"] > deleted + 1


@pytest.mark.skipif(not ON_POSTGRESQL, reason="SQLite has one writer at a time")
@pytest.mark.django_db(transaction=True)
def test_jobs_that_trade_the_same_lanes_never_deadlock_or_share_one(users):
    queue(users, *users)
    lanes, held = [f"{n}.org" for n in range(40)], Counter()

    def trade(lease):
        shared, dice, mine = SharedLanes(lease, delay=0), random.Random(lease.job_id), set()
        try:
            for _ in range(40):
                give = {lane: 0 for lane in mine if dice.random() < 0.5}
                take = set(dice.sample(lanes, 15)) - mine
                for lane in give:
                    held[lane] -= 1
                granted = shared.trade(take=take, give=give, pause={}).granted
                mine = mine - set(give) | set(granted)
                held.update(list(granted))
                assert all(held[lane] == 1 for lane in mine)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(trade, [leases.claim("crawls") for _ in users]))


def test_imports_take_no_place_from_crawls(users):
    for user in users.values():
        limits.new_job("import", "Long", user)
        leases.claim("imports")
    crawl = limits.new_job("crawl", "Quick", users["map_maker"])

    assert leases.claim("crawls").job_id == crawl.pk


@pytest.mark.parametrize("stop", ["cancel", "expire", "give back"])
def test_pieces_end_with_the_attempt_that_made_them(users, stop):
    (job,) = queue(users, "map_maker")
    lease = leases.claim("crawls")
    limits.new_job("feeds", "Piece", job.owner, parent=job)
    piece = leases.claim("pieces")

    if stop == "expire":
        Job.objects.filter(pk=job.pk).update(lease_until=timezone.now())
        leases.recover_expired()
    else:
        lease.give_back() if stop == "give back" else leases.cancel(Job.objects.filter(pk=job.pk))

    with pytest.raises(LeaseLost), piece.held():
        pass
