"""The reader's parameters."""

from django import forms

from extractors.reader.filtering import MAX_TOLERANCE, Filter

LONGEST_WORDS = 200


class Switch(forms.Field):
    """1 or 0. Unlike a checkbox it can be on when it is absent."""

    def __init__(self, default: bool) -> None:
        super().__init__(required=False, initial=default)

    def to_python(self, value: object) -> bool:
        return bool(self.initial) if value is None else value not in ("", "0", "false", "off")


class ReaderForm(forms.Form):
    url = forms.CharField(max_length=4096)
    sig = forms.CharField(required=False, max_length=40)
    q = forms.CharField(required=False)
    view = forms.ChoiceField(required=False, choices=[(v, v) for v in ("page", "site")])
    filter = forms.CharField(required=False, max_length=LONGEST_WORDS)
    tolerance = forms.IntegerField(required=False, min_value=0, max_value=MAX_TOLERANCE)
    invert = Switch(default=False)
    tree = Switch(default=True)
    structure = Switch(default=False)
    highlight = Switch(default=True)

    def clean_q(self) -> str:
        return str(self.cleaned_data["q"])[:LONGEST_WORDS]

    def wanted(self) -> Filter | None:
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
