import gc
from pathlib import Path
from uuid import uuid4

import pytest

from issuecrawler.jobs import leases, running
from issuecrawler.jobs.models import Job
from network.blogs import operations as blog_operations
from network.blogs.models import Collection
from network.datasets import operations
from network.datasets.importing import Original
from network.datasets.models import Dataset
from network.formats.blog_lists import read_seeds
from network.method.actors import Declared
from network.method.recipes import Recipe


@pytest.fixture
def work(web, settings, db):
    """Run the jobs that wait, here and now, on the loopback web."""
    settings.PROXY, settings.CA_BUNDLE, settings.DELAY = f"http://{web.host}", str(web.bundle), 0
    thresholds = gc.get_threshold()

    def work(*queues):
        while lease := next(filter(None, map(leases.claim, queues or Job.LISTED)), None):
            running.run(lease)

    yield work
    gc.set_threshold(*thresholds)


@pytest.fixture
def imported(user, work, tmp_path):
    """Import some files, each given as its content or its path."""

    def imported(*files, date_order="", **columns):
        paths = [file if isinstance(file, Path) else tmp_path / f"{uuid4().hex}" for file in files]
        for path, file in zip(paths, files, strict=True):
            if path is not file:
                path.write_bytes(file.encode() if isinstance(file, str) else file)
        originals = [Original.at(path, f"file{n}") for n, path in enumerate(paths, 1)]
        dataset = operations.create(originals, dataset=Dataset(owner=user))
        operations.start_import(dataset, {"columns": columns, "date_order": date_order})
        work()
        return Dataset.objects.get(pk=dataset.pk)

    return imported


@pytest.fixture
def cut(user, work, imported):
    """The network that a recipe cuts from a dataset or a file, or the networks of its series."""

    def cut(*sources, declared="", **choices):
        datasets = [one if isinstance(one, Dataset) else imported(one) for one in sources]
        recipe = Recipe(
            declared=tuple(Declared((prefix,)) for prefix in declared.split()), **choices
        )
        made = operations.cut(datasets, recipe, owner=user)
        work()
        made.refresh_from_db()
        assert made.job.state == "done", made.job.error
        networks = [piece.network for piece in made.slices.order_by("period")]
        return networks if recipe.series else networks[0]

    return cut


@pytest.fixture
def collect(user, work):
    """Collect the blogs in some text into the user's one collection, and give that."""

    def collect(text="", **choices):
        collection = Collection.objects.first() or Collection(owner=user, title="Study")
        for name, value in choices.items():
            setattr(collection, name, value)
        blog_operations.collect(collection, read_seeds(text, "It").found)
        work()
        collection = Collection.objects.get(pk=collection.pk)
        assert collection.job.state == "done", collection.job.error
        return collection

    return collect
