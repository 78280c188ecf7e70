"""What the gazetteer tells other apps."""

from django.dispatch import Signal

# Sent before a data set is published, with `dataset_id`, `points` (its PointOfInterest values, to
# be read once), their `count`, and `progress`, to be called with how many more have been taken in.
# An exception ends the load unpublished. After a crash or a rebuild, the same id is sent again.
dataset_built = Signal()

# Sent after every publication or removal, and after a load that failed once `dataset_built` was
# sent. What was taken in for an id that is not among `kept_ids` can be deleted.
datasets_changed = Signal()
