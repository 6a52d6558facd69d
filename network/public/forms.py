import re
from typing import Any

from django import forms

from issuecrawler.forms import DateInput
from network.archive.models import SavedNetwork
from network.method.freezing import MAIL_ADDRESS
from visualiser.look import TAG, colourings
from visualiser.maps import MAPS

from .models import Publication
from .search import MAX_TERMS, Search


class PublicationForm(forms.ModelForm):
    map = forms.ChoiceField(
        choices=[(kind, kind.capitalize()) for kind in MAPS],
        widget=forms.RadioSelect,
        initial="circle",
    )
    colour = forms.ChoiceField(label="Colour by")
    tags = forms.MultipleChoiceField(
        label="Tags to make public",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="The others stay private.",
    )

    class Meta:
        model = Publication
        fields = ["title", "credit", "description", "keywords", "map", "colour", "in_atlas"]
        labels = {"title": "Title", "in_atlas": "Publish it to the Atlas too"}
        help_texts = {"credit": "As they should be cited. Your user name is never shown."}
        widgets = {"description": forms.Textarea(attrs={"rows": 4})}

    def __init__(self, data: Any, files: Any, *, saved: SavedNetwork) -> None:
        super().__init__(data, files, initial={"title": saved.title, "keywords": saved.keywords})
        network = saved.view()
        self.fields["colour"].choices = list(colourings(network).items())  # type: ignore[attr-defined]
        self.fields["tags"].choices = [(tag, tag) for tag in network.tags]  # type: ignore[attr-defined]

    def clean(self) -> None:
        values = self.cleaned_data
        for name in ("title", "credit", "description", "keywords"):
            if MAIL_ADDRESS.search(values.get(name, "")):
                self.add_error(name, "E-mail addresses are never made public. Please take it out.")
        if values.get("in_atlas") and values.get("description") == "":
            self.add_error("description", "A map in the Atlas needs a description.")
        colour = values.get("colour", "")
        if colour.startswith(TAG) and colour.removeprefix(TAG) not in values.get("tags", ()):
            self.add_error("colour", "To colour by this tag, make it public too.")


class Terms(forms.CharField):
    def __init__(self, between: str, **options: Any) -> None:
        super().__init__(required=False, max_length=4000, **options)
        self._between = between

    def clean(self, value: Any) -> list[str]:
        parts = (part.strip() for part in re.split(self._between, super().clean(value)))
        if len(terms := list(dict.fromkeys(filter(None, parts)))) > MAX_TERMS:
            raise forms.ValidationError(f"Give at most {MAX_TERMS}.")
        return terms


class ActorsForm(forms.Form):
    urls = Terms(
        r"[,;]?\s+|[,;](?=https?:|www)",
        label="Addresses",
        help_text="Spelled any way, with spaces between them.",
    )


class SearchForm(ActorsForm):
    keywords = forms.CharField(
        required=False, max_length=300, help_text="In titles, descriptions, keywords and authors."
    )
    organisations = Terms(r"[,;\n]", help_text="Names or parts of names, with commas between them.")
    any_actor = forms.BooleanField(label="One of these actors is enough", required=False)
    since = forms.DateField(label="From", required=False, widget=DateInput)
    until = forms.DateField(label="To", required=False, widget=DateInput)
    only_atlas = forms.BooleanField(label="Only maps in the Atlas", required=False)

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "This comes before the first date.")

    @property
    def search(self) -> Search:
        return Search(**self.cleaned_data)
