"""Writes out the lines that call at a stop."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from django.utils.translation import gettext_lazy as _

from gazetteer.lines import Line, Mode

MODE_LABELS = {
    Mode.SUBWAY: _("Metro"),
    Mode.LIGHT_RAIL: _("Light rail"),
    Mode.MONORAIL: _("Monorail"),
    Mode.TRAIN: _("Train"),
    Mode.TRAM: _("Tram"),
    Mode.FUNICULAR: _("Funicular"),
    Mode.TROLLEYBUS: _("Trolleybus"),
    Mode.BUS: _("Bus"),
    Mode.FERRY: _("Ferry"),
}


def line_labels(lines: Iterable[Line]) -> list[str]:
    """Returns a label such as "Tram 4, 10" for each mode. The lines must be sorted."""
    labels = []
    for mode, own in groupby(lines, attrgetter("mode")):
        refs = ", ".join(line.ref for line in own)
        labels.append(f"{MODE_LABELS[mode]} {refs}")
    return labels
