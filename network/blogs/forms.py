from dataclasses import fields
from typing import Any

from django import forms

from issuecrawler.accounts import privileges
from issuecrawler.accounts.models import User
from issuecrawler.accounts.privileges import Privilege
from issuecrawler.forms import DateInput, as_form_error, uploaded
from network.archive.models import SavedNetwork
from network.formats import blog_lists
from network.formats.text import decode, printable
from network.method import keywords
from network.method.keywords import Choices

from . import operations
from .models import MAX_LEVELS, Collection
from .search import Search


def _lines(label: str, help_text: str, rows: int = 4) -> forms.Field:
    widget = forms.Textarea(attrs={"rows": rows, "spellcheck": "false", "data-keeps-links": True})
    return forms.CharField(label=label, required=False, widget=widget, help_text=help_text)


class CollectionForm(forms.ModelForm):
    text = _lines("Addresses", "Any page of each blog, or its feed.", rows=6)
    file = forms.FileField(label="Or a list, a table with tags, or OPML", required=False)
    network = forms.ModelChoiceField(
        SavedNetwork.objects.none(),
        label="Or the core of a network",
        required=False,
        empty_label="none",
    )
    levels = forms.TypedChoiceField(
        label="Snowball levels",
        choices=[(n, str(n or "None")) for n in range(MAX_LEVELS + 1)],
        coerce=int,
        widget=forms.RadioSelect,
        help_text="Each level adds the blogs that the posts of the one before link to.",
    )

    class Meta:
        model = Collection
        fields = ["title", "since", "until", "levels", "max_blogs", "is_followed"]
        widgets = {"since": DateInput, "until": DateInput}
        help_texts = {
            "since": "Empty goes back as far as each feed does.",
            "max_blogs": "The snowball stops here, and takes the most cited first.",
            "is_followed": "New posts are fetched at each blog’s own pace.",
        }

    def __init__(self, *args: Any, user: User, instance: Collection) -> None:
        super().__init__(*args, instance=instance)  # type: ignore[misc]
        self.seeds = blog_lists.Seeds()
        networks = SavedNetwork.objects.exclude(source="words").only("title").order_by("-pk")
        self.fields["network"].queryset = privileges.own(user, networks)  # type: ignore[attr-defined]
        needed = dict.fromkeys(("levels", "max_blogs"), Privilege.CHANGE_SETTINGS)
        for name, privilege in (needed | {"is_followed": Privilege.SCHEDULE}).items():
            if not privileges.may(user, privilege):
                self.fields[name].disabled = True
                self.fields[name].help_text = "This needs the level Cartographer."
                self.initial[name] = Collection._meta.get_field(name).get_default()  # type: ignore[union-attr]

    def _add(self, text: str, name: str) -> None:
        found = blog_lists.read_seeds(text, name)
        if not found.found:
            reasons = (f" “{text[:60]}”: {why}." for text, why in list(found.rejected.items())[:3])
            raise forms.ValidationError(f"{name} holds no addresses.{''.join(reasons)}")
        self.seeds.found += found.found
        self.seeds.rejected |= found.rejected

    def clean_text(self) -> None:
        if text := self.cleaned_data["text"]:
            with as_form_error():
                self._add(text, "This")

    def clean_file(self) -> None:
        if file := self.cleaned_data["file"]:
            with as_form_error():
                data, name = uploaded(file, blog_lists.MAX_BYTES)
                self._add(decode(data, name), name)

    def clean_network(self) -> None:
        if saved := self.cleaned_data["network"]:
            self.seeds.found += operations.seeds_of(saved)


class SearchForm(forms.Form):
    words = forms.CharField(
        required=False, max_length=500, help_text="All of them. Put a phrase in quotation marks."
    )
    blog = forms.CharField(required=False, max_length=600)
    author = forms.CharField(required=False, max_length=300)
    since = forms.DateField(label="From", required=False, widget=DateInput)
    until = forms.DateField(label="To", required=False, widget=DateInput)

    @property
    def search(self) -> Search:
        self.is_valid()
        values: dict[str, Any] = {
            name: printable(v) if isinstance(v, str) else v for name, v in self.cleaned_data.items()
        }
        return Search(**values)


class WordsForm(forms.Form):
    title = forms.CharField(label="Name", max_length=200, help_text="It is the map’s title.")
    since = forms.DateField(label="From", required=False, widget=DateInput)
    until = forms.DateField(label="To", required=False, widget=DateInput)
    skip_tag = forms.CharField(label="Leave out blogs tagged", required=False, max_length=200)
    language = forms.ChoiceField(
        label="Stop words",
        choices={"": "each feed’s language"} | keywords.LANGUAGES,
        required=False,
        help_text="Words such as “the” and “of”, which are left out.",
    )
    size = forms.IntegerField(
        label="Keywords",
        min_value=2,
        max_value=keywords.MAX_WORDS,
        initial=Choices.size,
        help_text="Those that most posts have.",
    )
    include = _lines("Include", "Words or phrases, one a line.")
    only_included = forms.BooleanField(label="And no others", required=False)
    exclude = _lines("Exclude", "Words or phrases, one a line.")
    least_posts = forms.IntegerField(
        label="Least posts for an edge", min_value=1, initial=Choices.least_posts
    )
    neighbours = forms.IntegerField(
        label="Closest words that each keeps",
        min_value=0,
        initial=Choices.neighbours,
        help_text="With 0, every edge is kept, and common words all touch.",
    )

    @property
    def choices(self) -> Choices:
        lists = {name: keywords.terms(self.cleaned_data[name]) for name in ("include", "exclude")}
        values: dict[str, Any] = self.cleaned_data | lists
        return Choices(**{field.name: values[field.name] for field in fields(Choices)})
