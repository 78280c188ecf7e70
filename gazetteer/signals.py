"""What the gazetteer tells other apps."""

from django.dispatch import Signal

# Sent before a data set is published, with `dataset_id`, `points` (its PointOfInterest values, to
# be read once), their `count`, and `progress`, to be called with how many more have been taken in.
# An exception ends the load unpublished. The same id may be sent again, after a crash or a rebuild.
dataset_built = Signal()

# Sent after every publication or removal, and after a load that failed once `dataset_built` was sent.
datasets_changed = Signal()
