from typing import Any

from django import forms

from issuecrawler.forms import as_form_error, uploaded
from network.formats import address_lists
from network.method.harvester import Harvest, harvest

from . import drafts
from .models import Draft


class HarvestForm(forms.Form):
    text = forms.CharField(
        label="Text with links",
        required=False,
        max_length=address_lists.MAX_BYTES,
        widget=forms.Textarea(attrs={"rows": 9, "spellcheck": "false", "data-keeps-links": True}),
        help_text="A list of addresses, an e-mail, a bibliography, a copied page or its HTML.",
    )
    file = forms.FileField(label="Or a text, HTML or CSV file", required=False)

    def __init__(self, *args: Any, draft: Draft) -> None:
        super().__init__(*args)
        self.draft, self.found = draft, Harvest()

    def clean_text(self) -> None:
        self._add(harvest(self.cleaned_data["text"]))

    def clean_file(self) -> None:
        if file := self.cleaned_data["file"]:
            with as_form_error():
                self._add(address_lists.harvest_file(*uploaded(file, address_lists.MAX_BYTES)))

    def _add(self, found: Harvest) -> None:
        self.found.addresses += found.addresses
        self.found.rejected |= found.rejected

    def clean(self) -> None:
        if not self.found.addresses and not self.errors:
            reasons = [f"“{text[:60]}”: {why}." for text, why in self.found.rejected.items()]
            advice = "No addresses were found. Give some such as https://b.org/links, or b.org."
            self.add_error("text", [advice, *reasons[:5]])
        with as_form_error():
            self.starts = drafts.merged(self.draft, self.found.addresses)
