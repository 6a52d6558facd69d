from django import forms


class ThresholdForm(forms.Form):
    authority = forms.IntegerField(min_value=0, max_value=10_000_000)
