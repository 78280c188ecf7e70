"""Coverage-guided fuzzing of the code that reads other people's text and files."""
