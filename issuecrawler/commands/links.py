import re
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from issuecrawler.accounts.models import User
from network.archive import findings
from network.datasets import importing, ledger, operations
from network.datasets.importing import Original
from network.datasets.inspecting import Rows
from network.datasets.models import Dataset, SavedRecipe
from network.formats.link_columns import ROLES
from network.method.errors import InputError
from network.method.naming import Naming
from network.method.recipes import TESTS, Filter, Recipe

from . import terminal


def run(options: Namespace) -> None:
    cut_networks(
        options, lambda owner, recipe: [] if options.trace else _datasets(options, owner, recipe)
    )


def _datasets(options: Namespace, owner: User | None, recipe: Recipe) -> list[Dataset]:
    if not options.dataset:
        recipe.check()
    if not options.files and not options.dataset:
        raise InputError(
            "Give one or more files, or --dataset with the number of an earlier import."
        )
    files = [Original.at(Path(name), name) for name in options.files]
    groups = [[file] for file in files] if recipe.series == "dataset" else [files] * bool(files)
    datasets = [
        *map(find_dataset, options.dataset),
        *(_imported(group, options, owner) for group in groups),
    ]
    for dataset in datasets * bool(options.metadata):
        operations.join_metadata(dataset, Path(Original.at(options.metadata).path), options.key)
    return datasets


def cut_networks(options: Namespace, find: Callable[[User | None, Recipe], list[Dataset]]) -> None:
    """With the options of a recipe, from the datasets that `find` gives."""
    terminal.check_outputs(options.output)
    recipe = _recipe(options, owner := terminal.find_user(options.user))
    datasets = find(owner, recipe)
    if options.trace:
        for step, outcome, rule in Naming(operations.with_declared(recipe, datasets)).trace(
            options.trace
        ):
            print(f"{step:<11} {outcome}{f'  ({rule})' * bool(rule)}")
        return
    cut = operations.cut(
        datasets,
        recipe,
        owner=owner,
        title=options.name or "",
        save_as=options.save_recipe or "",
        detached=True,
    )
    terminal.run_job(cut.job)
    cut.refresh_from_db()
    print(*ledger.in_words(cut.ledger or {}), sep="\n", flush=True)
    slices = list(cut.slices.select_related("network").order_by("period"))
    for piece in slices:
        saved, network = piece.network, piece.network.view()
        terminal.say(f"{saved.period}: " * bool(saved.period) + findings.size_in_words(network))
        # In a series, each file is named after its period.
        mark = {
            "month": f"{piece.period // 100}-{piece.period % 100:02}",
            "dataset": piece.period + 1,
        }.get(recipe.series, piece.period)
        terminal.write_outputs(network, [_marked(path, mark, recipe) for path in options.output])
        if options.each_link:
            terminal.write_file(_marked(options.each_link, mark, recipe), Rows(piece).write_links)
        if options.candidates:
            terminal.write_file(
                _marked(options.candidates, mark, recipe), Rows(piece).write_candidates
            )


def _marked(path: Path, mark: object, recipe: Recipe) -> Path:
    stem, dot, ending = path.name.partition(".")
    return path.with_name(f"{stem}-{mark}{dot}{ending}") if recipe.series else path


def find_dataset(number: int) -> Dataset:
    if dataset := Dataset.objects.filter(pk=number).first():
        return dataset
    raise InputError(f"There is no dataset {number} in this data directory.")


def _imported(files: list[Original], options: Namespace, owner: User | None) -> Dataset:
    """Files that were imported before, wholly or in part, are not read again."""
    given = {role: getattr(options, f"{role}_column", None) for role in ROLES}
    choices = {
        "columns": {role: title for role, title in given.items() if title is not None},
        "date_order": options.date_order,
    }
    earlier = Dataset.objects.filter(
        owner=owner, originals=list(map(list, files)), choices=choices, job__isnull=False
    )
    if not (dataset := earlier.last()):
        importing.check(files, choices)
        dataset = operations.create(files, dataset=Dataset(owner=owner))
        operations.start_import(dataset, choices, detached=True)
        dataset.refresh_from_db()
    if dataset.job and not dataset.contents:
        terminal.run_job(dataset.job)
        dataset.refresh_from_db()
    roles = (dataset.contents or {})["files"][0]["roles"]
    columns = "".join(f", {role} “{title}”" for role, title in roles.items() if title)
    terminal.say(f"Dataset {dataset.pk}: {dataset.title}{columns}.")
    return dataset


def _recipe(options: Namespace, owner: User | None) -> Recipe:
    usual = Recipe()
    if options.recipe:
        if not (saved := SavedRecipe.objects.filter(owner=owner, title=options.recipe).first()):
            raise InputError(f"There is no saved recipe called “{options.recipe}”.")
        usual = Recipe.from_json(saved.values)
    chosen: dict[str, Any] = terminal.chosen(options, Recipe) | (
        {"one_harvest": False} if options.every_harvest else {}
    )
    return replace(usual, **chosen, filters=(*usual.filters, *map(_filter, options.where)))


def _filter(text: str) -> Filter:
    tests = {sign: test for test, sign in TESTS.items()}
    if not (found := re.fullmatch(r"(.+?)(!~|!=|>=|<=|~|=)(.*)", text, re.DOTALL)):
        raise InputError(
            f"“{text}” is no filter. Write a column, one of {' '.join(tests)}, and a value."
        )
    return Filter(found[1].strip(), tests[found[2]], found[3].strip())
