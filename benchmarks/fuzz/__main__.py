"""python -m benchmarks.fuzz TARGET [--seconds N] [--folder DIR] [--load FILE ...]

It needs the fuzz group. It stops at the first crash or hang, and leaves that input in the folder:
keep each as a test. `--load` gives the searches of the target "query" places to find.
"""

import argparse
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
from django.core.management import call_command

from benchmarks.scratch import scratch_home

HANG_SECONDS = 20
LONGEST_WORD, MOST_WORDS = 60, 16_000
"""That libFuzzer's dictionary takes."""


def write_dictionary(path: Path, words: list[str]) -> Path:
    usable = [word for word in map(str.encode, words) if 0 < len(word) <= LONGEST_WORD]
    spread = usable[:: len(usable) // MOST_WORDS + 1]
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in spread)
    path.write_text("".join(f'" {word} "\n' for word in escaped) or '" "\n')
    return path


def main() -> None:
    from benchmarks.fuzz.targets import TARGETS
    from extractors.page import PageError

    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "mopsi-fuzz"))
    parser.add_argument("--load", nargs="+", default=[])
    options = parser.parse_args()
    if options.load:
        call_command("gazetteer", "load", *options.load)
    target = TARGETS[options.target]
    corpus = options.folder / options.target
    corpus.mkdir(parents=True, exist_ok=True)

    def attempt(data: bytes) -> None:
        with suppress(PageError):
            target.attempt(data)

    for number, seed in enumerate(seed for source in target.sources for seed in source()):
        (corpus / f"seed-{number}").write_bytes(seed)
        attempt(seed)  # So that loading tables is not taken for a hang.
    flags = {
        "max_total_time": options.seconds,
        "max_len": target.longest_input,
        "len_control": 0,
        "timeout": HANG_SECONDS,
        "dict": write_dictionary(corpus.with_suffix(".dict"), target.words()),
        "artifact_prefix": f"{corpus}-",
        "print_final_stats": 1,
    }
    atheris.Setup([sys.argv[0], str(corpus), *(f"-{k}={v}" for k, v in flags.items())], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    with (
        atheris.instrument_imports(include=["extractors", "gazetteer", "search"]),
        scratch_home(MOPSI_PROVIDERS="none"),
    ):
        main()
