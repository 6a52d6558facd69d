from typing import Any

from django import forms
from django.utils import timezone

from issuecrawler.forms import as_form_error, uploaded
from network.formats import address_lists, tag_tables, uploads
from network.formats.issue_xml_reading import Opened
from network.formats.text import printable
from network.method import categories
from network.method.decisions import Decision, Kind
from network.method.errors import InputError
from visualiser.look import Look
from visualiser.maps import MAPS
from visualiser.sheet import PAPERS

from . import curating
from .models import SavedNetwork


class MapForm(forms.Form):
    """How a map is asked for. Whatever is absent or not understood is as usual."""

    authority = forms.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    map = forms.ChoiceField(choices=[(kind, kind) for kind in MAPS], required=False)
    colour = forms.CharField(required=False)
    paper = forms.ChoiceField(choices=[(size, size) for size in PAPERS], required=False)
    prospects = forms.BooleanField(required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.is_valid()
        values = self.cleaned_data
        self.kind: str = values.get("map") or "circle"
        self.look = Look(values.get("colour") or "category", values.get("paper", ""))
        self.threshold: int | None = values.get("authority")
        self.with_prospects: bool = values["prospects"]


class DetailsForm(forms.ModelForm):
    class Meta:
        model = SavedNetwork
        fields = ["title", "keywords", "notes"]
        labels = {"notes": "Cartographer’s notes"}
        help_texts = {"notes": "Only you see them. They are in no download."}
        widgets = {"notes": forms.Textarea(attrs={"rows": 5, "maxlength": 20_000})}


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Network file",
        widget=forms.FileInput({"data-most-megabytes": uploads.MAX_BYTES // 10**6}),
        help_text=f"At most {uploads.MAX_BYTES // 10**6} MB.",
    )

    def clean_file(self) -> Opened:
        with as_form_error():
            file = uploaded(self.cleaned_data["file"], uploads.MAX_BYTES)
            return uploads.read_network(*file, timezone.now())


class DecisionForm(forms.Form):
    """Every way of curating. The button that was pressed is `do`."""

    label = forms.CharField(label="Organisation", max_length=200, required=False)
    category = forms.CharField(max_length=60, required=False)
    tag = forms.CharField(max_length=200, required=False)
    value = forms.CharField(max_length=tag_tables.MAX_VALUE, required=False)
    part = forms.CharField(max_length=2000, required=False)
    other = forms.CharField(max_length=2000, required=False)
    file = forms.FileField(required=False)

    def __init__(self, *args: Any, saved: SavedNetwork) -> None:
        super().__init__(*args)
        self.saved, self.unknown = saved, list[str]()

    def clean(self) -> None:
        if not self.errors:
            with as_form_error():
                self.decision = self._decision(self.data.get("do", ""))

    def _decision(self, action: str) -> Decision:
        values = {name: printable(v) for name, v in self.cleaned_data.items() if isinstance(v, str)}
        if action == "split":
            return curating.split(self.saved, values["part"])
        if action in ("colour", "tags"):
            return self._colours() if action == "colour" else self._tags()
        chosen = self.data.getlist("actor")  # type: ignore[attr-defined]
        names = curating.named(
            self.saved, [*chosen, *filter(None, [values["other"] * (action == "join")])]
        )
        if action == "remove":
            return Decision(Kind.REMOVE, tuple(names))
        if action in ("merge", "join"):
            return curating.merger(self.saved, names, in_order=action == "join")
        return Decision(Kind.DESCRIBE, changes=dict.fromkeys(names, _description(action, values)))

    def _colours(self) -> Decision:
        present = self.saved.view().colours
        pairs = zip(self.data.getlist("of"), self.data.getlist("colour"), strict=False)  # type: ignore[attr-defined]
        wanted = {name: categories.checked_colour(colour) for name, colour in pairs}
        if changes := {name: c for name, c in wanted.items() if present.get(name, c) != c}:
            return Decision(Kind.COLOUR, changes=changes)
        raise InputError("No colour was changed.")

    def _tags(self) -> Decision:
        if not self.cleaned_data["file"]:
            raise InputError("Choose a CSV file first.")
        data, name = uploaded(self.cleaned_data["file"], address_lists.MAX_BYTES)
        changes, self.unknown = tag_tables.read_tags(
            address_lists.read_text(data, name), name, self.saved.result
        )
        if changes:
            return Decision(Kind.DESCRIBE, changes=changes)
        strangers = (
            f" {len(self.unknown):,} of its rows name no actor here." if self.unknown else ""
        )
        raise InputError(f"{name} changes nothing.{strangers}")


def _description(action: str, values: dict[str, str]) -> dict[str, Any]:
    if action == "label":
        return {"label": values["label"]}
    if action == "category" and values["category"]:
        return {"category": categories.standard_spelling(values["category"])}
    if action == "tag" and values["tag"]:
        return {"tags": {values["tag"]: values["value"]}}
    raise InputError(f"Give the {action[:20] or 'decision'} a name first.")
