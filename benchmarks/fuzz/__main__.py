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
# These are the limits of libFuzzer's dictionary.
MAX_WORD_BYTES = 60
MAX_WORDS = 16_000


def write_dictionary(path: Path, words: list[str]) -> Path:
    usable = [word for word in map(str.encode, words) if 0 < len(word) <= MAX_WORD_BYTES]
    spread = usable[:: len(usable) // MAX_WORDS + 1]
    lines = []
    for word in spread:
        escaped = "".join(f"\\x{byte:02x}" for byte in word)
        lines.append(f'" {escaped} "\n')
    path.write_text("".join(lines) or '" "\n')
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

    seeds = []
    for source in target.sources:
        seeds.extend(source())
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
        attempt(seed)  # So that loading tables is not taken for a hang.
    flags = {
        "max_total_time": options.seconds,
        "max_len": target.max_input_bytes,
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
