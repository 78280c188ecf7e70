"""An answer, written out for programs and terminals."""
