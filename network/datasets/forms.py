from dataclasses import fields
from itertools import zip_longest
from typing import Any

from django import forms
from django.conf import settings as site
from django.db.models import QuerySet

from issuecrawler.forms import DateInput, as_form_error, uploaded
from network.crawls.launch_form import LaunchForm
from network.formats import address_lists
from network.formats.dates import ORDERS
from network.formats.link_columns import ROLES, Layout
from network.method import exclusions, recipes
from network.method.actors import ActorRule, Declared
from network.method.addresses import Address
from network.method.harvester import harvest
from network.method.recipes import Filter, Recipe

from .models import Dataset

BLANK_FILTERS = 2


class SeveralFiles(forms.FileField):
    class Input(forms.FileInput):
        allow_multiple_selected = True

    widget = Input

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or ()]


class FilesForm(forms.Form):
    uploads = SeveralFiles(label="Files", required=False)
    on_server = forms.MultipleChoiceField(label="Or files on the server", required=False)
    title = forms.CharField(
        label="Name", max_length=200, required=False, help_text="By default, that of the files."
    )

    def __init__(self, *args: Any, offered: list[str]) -> None:
        super().__init__(*args)
        uploads = self.fields["uploads"]
        uploads.help_text = f"Together at most {site.MAX_UPLOAD_MB:,} MB. They become one dataset."
        uploads.widget.attrs["data-most-megabytes"] = site.MAX_UPLOAD_MB
        self.fields["on_server"].choices = [(name, name) for name in offered]  # type: ignore[attr-defined]
        if not offered:
            del self.fields["on_server"]


class ColumnsForm(forms.Form):
    def __init__(self, *args: Any, layout: Layout) -> None:
        super().__init__(*args, initial=layout.roles)  # type: ignore[misc]
        titles = [("", "none"), *((title, title) for title in layout.titles)]
        for role, label in ROLES.items():
            self.fields[role] = forms.ChoiceField(
                label=label, choices=titles, required=role in ("source", "target")
            )
        self.fields["date_order"] = forms.ChoiceField(
            label="Order of dates", choices={"": "as they show"} | ORDERS, required=False
        )

    def clean(self) -> None:
        taken = set()
        for role in ROLES:
            if (title := self.cleaned_data.get(role)) and title in taken:
                self.add_error(role, "This column has a role already.")
            taken.add(title)

    @property
    def choices(self) -> dict[str, Any]:
        return {
            "columns": {role: self.cleaned_data[role] for role in ROLES},
            "date_order": self.cleaned_data["date_order"],
        }


class MetadataForm(forms.Form):
    file = forms.FileField(label="Table")
    key = forms.CharField(
        required=False,
        max_length=300,
        help_text="By default, the column that both have. Or write ours=theirs.",
    )


def _choice(label: str, words: dict[str, str], help_text: str = "") -> forms.Field:
    choices = {value: text.capitalize() for value, text in words.items()}
    return forms.ChoiceField(
        label=label,
        choices=choices,
        widget=forms.RadioSelect,
        help_text=help_text,
        required="" not in words,
    )


def _lines(label: str, help_text: str) -> forms.Field:
    widget = forms.Textarea(attrs={"rows": 4, "spellcheck": "false"})
    return forms.CharField(label=label, required=False, widget=widget, help_text=help_text)


class RecipeForm(forms.Form):
    title = forms.CharField(label="Name", max_length=200, help_text="It is the map’s title.")
    datasets = forms.ModelMultipleChoiceField(
        Dataset.objects.none(), widget=forms.CheckboxSelectMultiple
    )
    series = _choice("Make", recipes.SERIES, "Several make a series, which compares them.")
    save_as = forms.CharField(
        label="Save this recipe as",
        max_length=200,
        required=False,
        help_text="To use it again on other datasets.",
    )
    since = forms.DateField(label="From", required=False, widget=DateInput)
    until = forms.DateField(label="To", required=False, widget=DateInput)
    kind = _choice(
        "Links",
        recipes.KINDS,
        "Embeds are images, scripts and frames. Rows with no kind always count.",
    )
    one_harvest = forms.BooleanField(
        label="One harvest for each site and period",
        required=False,
        help_text="The largest. Without dates or a series, the period is all the data.",
    )
    level = _choice(
        "Level",
        recipes.LEVELS,
        "By actor keeps social accounts apart. No level renames a declared actor.",
    )
    declared = _lines("Declared actors", "One a line, such as blogs.example/tides.")
    declared_file = forms.FileField(label="Or a list or table of them", required=False)
    only_declared = forms.BooleanField(label="Only links between declared actors", required=False)
    exclusions = _lines("Exclusions", "Prefixes whose pages are not counted.")
    usual_exclusions = forms.BooleanField(
        label="And the crawler’s default exclusions", required=False
    )
    drop_buttons = forms.BooleanField(label="Drop share buttons and short links", required=False)
    weight = _choice(
        "An edge’s weight", {"links": "links", "pages": "linking pages", "once": "always 1"}
    )
    least_weight = forms.FloatField(
        min_value=0, required=False, help_text="Lighter edges are dropped."
    )
    self_links = forms.BooleanField(label="Keep links from an actor to itself", required=False)

    def __init__(
        self, data: Any, files: Any, *, datasets: QuerySet[Dataset], recipe: Recipe, **initial: Any
    ) -> None:
        initial |= vars(recipe) | {
            "declared": address_lists.write_declared(recipe.declared),
            "exclusions": "\n".join(recipe.exclusions),
            "least_weight": recipe.least_weight or None,
        }
        super().__init__(data, files, initial=initial)
        self.fields["datasets"].queryset = datasets  # type: ignore[attr-defined]
        self.filters = list(recipe.filters)
        if data is not None:
            rows = zip_longest(
                *(data.getlist(f"filter_{part}") for part in Filter._fields), fillvalue=""
            )
            self.filters = [Filter(*row) for row in rows if row[0]]

    @property
    def filter_rows(self) -> list[Filter]:
        return self.filters + [Filter("", "", "")] * BLANK_FILTERS

    def clean_declared(self) -> tuple[Declared, ...]:
        with as_form_error():
            declared = address_lists.read_declared(self.cleaned_data["declared"], "The list")
            if file := self.files.get("declared_file"):
                text = address_lists.read_text(*uploaded(file, address_lists.MAX_BYTES))
                declared += address_lists.read_declared(text, "The file")
            ActorRule(declared)
        return declared

    def clean_exclusions(self) -> tuple[str, ...]:
        prefixes = address_lists.read_exclusions(self.cleaned_data["exclusions"])
        with as_form_error():
            exclusions.Exclusions(prefixes)
        return tuple(
            dict.fromkeys(prefixes + exclusions.DEFAULT * ("usual_exclusions" in self.data))
        )

    @property
    def recipe(self) -> Recipe:
        values: dict[str, Any] = self.cleaned_data | {
            "filters": tuple(self.filters),
            "least_weight": self.cleaned_data["least_weight"] or 0,
        }
        return Recipe(**{field.name: values[field.name] for field in fields(Recipe)})


class PastForm(LaunchForm):
    starts = _lines(
        "Starting points", "Two or more addresses of pages in the dataset, or any text with them."
    )
    day = forms.DateField(
        label="As the web was on",
        required=False,
        widget=DateInput,
        help_text="Each page is read from its nearest capture. By default, the dataset’s last day.",
    )

    def clean_starts(self) -> list[Address]:
        return harvest(self.cleaned_data["starts"]).addresses
