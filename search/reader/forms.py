"""Validates the reader's parameters."""

from django import forms

from extractors.reader.filtering import MAX_TOLERANCE, Filter

MAX_QUERY_CHARS = 200


class Switch(forms.Field):
    """Takes 1 or 0. Unlike a checkbox, it can be on when it is absent."""

    def __init__(self, default: bool) -> None:
        super().__init__(required=False, initial=default)

    def to_python(self, value: object) -> bool:
        if value is None:
            return bool(self.initial)
        return value not in ("", "0", "false", "off")


class ReaderForm(forms.Form):
    url = forms.CharField(max_length=4096)
    sig = forms.CharField(required=False, max_length=40)
    q = forms.CharField(required=False)
    place = forms.CharField(required=False, max_length=MAX_QUERY_CHARS)
    view = forms.ChoiceField(required=False, choices=[("page", "page"), ("site", "site")])
    filter = forms.CharField(required=False, max_length=MAX_QUERY_CHARS)
    tolerance = forms.IntegerField(required=False, min_value=0, max_value=MAX_TOLERANCE)
    invert = Switch(default=False)
    tree = Switch(default=True)
    structure = Switch(default=False)
    highlight = Switch(default=True)

    def clean_q(self) -> str:
        return str(self.cleaned_data["q"])[:MAX_QUERY_CHARS]

    def wanted(self) -> Filter | None:
        """Returns the filter that the parameters ask for, or None if they give no words."""
        given = self.cleaned_data
        wanted = Filter(
            given["filter"],
            given["tolerance"] or 0,
            invert=given["invert"],
            keep_tree=given["tree"],
            keep_structure=given["structure"],
            highlight=given["highlight"],
        )
        return wanted if wanted.terms else None
