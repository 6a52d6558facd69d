from dataclasses import fields
from typing import Any

from django import forms
from django.conf import settings as site

from issuecrawler.forms import as_form_error, uploaded
from network.formats import address_lists
from network.method import exclusions
from network.method.actors import ActorRule, Declared
from network.method.settings import MAX_DEPTH, MAX_ITERATIONS, METHODS, Settings

from .launching import default_settings


def _steps(most: int, help_text: str, label: str) -> forms.Field:
    choices = [(number, number) for number in range(1, most + 1)]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, widget=forms.RadioSelect, help_text=help_text
    )


class LaunchForm(forms.Form):
    title = forms.CharField(label="Name", max_length=200, help_text="It is the map’s title.")
    keywords = forms.CharField(
        max_length=300, required=False, help_text="For finding this network again."
    )
    notes = forms.CharField(
        label="Cartographer’s notes",
        required=False,
        max_length=20_000,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text="How you chose the starting points, and why each setting. Only you see them.",
    )
    method = forms.ChoiceField(
        choices=[(name, words.capitalize()) for name, words in METHODS.items()],
        widget=forms.RadioSelect,
        help_text="Co-link keeps what two or more cite; snowball, all that is cited; inter-actor, "
        "only the links among the starting points.",
    )
    iterations = _steps(
        MAX_ITERATIONS,
        "Use more when the starting points are many. One is enough for a known population.",
        "Iterations",
    )
    depth = _steps(
        MAX_DEPTH,
        "1 reads only the given pages, and suits link lists. Go deeper for any other pages.",
        "Depth",
    )
    by = forms.ChoiceField(
        label="Count co-links",
        choices=[("page", "By page"), ("site", "By site")],
        widget=forms.RadioSelect,
        help_text="By page limits drift to other issues; by site finds networks of several issues.",
    )
    privilege = forms.BooleanField(
        label="Privilege the starting points",
        required=False,
        help_text="When sure of their relevance, or when some sites are down or refuse crawlers.",
    )
    max_pages = forms.IntegerField(
        label="Most pages for an actor",
        help_text="In each pass. A site is asked for one page at a time, so more takes longer.",
    )
    max_actors = forms.IntegerField(
        label="Most actors in an iteration",
        help_text="The highest ranked go on, and the result says how many were cut.",
    )
    accounts = forms.BooleanField(
        label="Let social accounts go on",
        required=False,
        help_text="They are always counted and listed. Crawlers cannot read whom they link to.",
    )
    exclusions = forms.CharField(
        required=False,
        widget=forms.Textarea(attrs={"rows": 10, "spellcheck": "false"}),
        help_text="Neither counted nor read. A domain covers its subdomains, but not hosted blogs, "
        "accounts, starting points or declared actors.",
    )
    declared = forms.CharField(
        label="Declared actors",
        required=False,
        widget=forms.Textarea(attrs={"rows": 4, "spellcheck": "false"}),
        help_text="One actor a line: b.org/blog sets a section apart, and b.org x.com/b joins two "
        "prefixes.",
    )
    declared_file = forms.FileField(
        label="Or a table of declared actors",
        required=False,
        help_text="CSV with a column of addresses. Columns called name and category are used as "
        "such, and the others become tags.",
    )

    def __init__(self, data: Any = None, files: Any = None, *, initial: Any = None) -> None:
        usual = initial_values(default_settings())
        # Settings that were not sent, as by a Map-maker, are the defaults.
        data = data and usual | data.dict()
        super().__init__(data, files, initial=usual | (initial or {}))
        for name, most in (("max_pages", site.MAX_PAGES), ("max_actors", site.MAX_ACTORS)):
            words = {"label": self.fields[name].label, "help_text": self.fields[name].help_text}
            self.fields[name] = forms.IntegerField(min_value=1, max_value=most, **words)  # type: ignore[arg-type]

    def clean_exclusions(self) -> tuple[str, ...]:
        with as_form_error():
            prefixes = address_lists.read_exclusions(self.cleaned_data["exclusions"])
            exclusions.Exclusions(prefixes)
        return prefixes

    def clean_declared(self) -> tuple[Declared, ...]:
        with as_form_error():
            declared = address_lists.read_declared(self.cleaned_data["declared"], "The list")
            ActorRule(declared)
        return declared

    def clean_declared_file(self) -> None:
        if (file := self.cleaned_data["declared_file"]) and "declared" in self.cleaned_data:
            with as_form_error():
                text = address_lists.read_text(*uploaded(file, address_lists.MAX_BYTES))
                self.cleaned_data["declared"] += address_lists.read_declared(text, file.name)
                ActorRule(self.cleaned_data["declared"])

    def clean(self) -> None:
        values = self.cleaned_data
        values["privilege"] = values["privilege"] and values.get("method") == "colink"
        if values["privilege"] and values.get("iterations") == 1:
            self.add_error("privilege", "Privilege acts in the second iteration. Choose 2 or 3.")

    @property
    def settings(self) -> Settings:
        return Settings(**{field.name: self.cleaned_data[field.name] for field in fields(Settings)})

    @property
    def description(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("title", "keywords", "notes")}


def initial_values(settings: Settings) -> dict[str, Any]:
    """Settings as the launch form shows them."""
    excluded = "\n".join(settings.exclusions)
    if settings.exclusions == exclusions.DEFAULT:
        groups = exclusions.GROUPS.items()
        excluded = "\n\n".join(f"# {title}\n{' '.join(prefixes)}" for title, prefixes in groups)
    declared = address_lists.write_declared(settings.declared)
    return vars(settings) | {"exclusions": excluded, "declared": declared}
