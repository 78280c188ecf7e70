"""`mopsi model download`: fetches the sentence model that guesses what unlisted words mean."""

from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from mopsi.management.base import MopsiCommand
from search.query.meaning.guessing import model_folder


class Command(MopsiCommand):
    help = "Fetch the sentence model (480 MB) from Hugging Face. Search also works without it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["download"])

    def handle(self, *args: Any, **options: Any) -> None:
        from search.query.meaning.download import MODEL, encode_phrases, fetch_model

        if settings.MOPSI_OFFLINE:
            raise CommandError("Nothing is downloaded while MOPSI_OFFLINE is set.")
        try:
            fetch_model(model_folder())
        except Exception as error:  # The hub's client lets its transports' errors through.
            raise CommandError(f"{MODEL} could not be downloaded: {error}") from error
        with tqdm(desc="Learning the phrases", disable=None) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            encode_phrases(model_folder(), show)
        self.stdout.write(f"The model is in {model_folder()}. Searches use it from now on.")
