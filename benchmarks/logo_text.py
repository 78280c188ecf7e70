"""Measures what reading the logo adds, on the only evaluation pages that have their image files.

python -m benchmarks.logo_text DATA

That set has no names among its labels. Those in logo_text_names.json are model-labelled.
"""

import argparse
import json
import os
import time
from collections import Counter
from pathlib import Path

import django

from benchmarks.names import exact_key
from extractors.extract import extract
from extractors.html.urls import site_of
from extractors.names.logo_text import read_logo
from extractors.names.site import is_doubtful

NAMES_FILE = Path(__file__).with_name("logo_text_names.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    pages = parser.parse_args().data / "pages"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mopsi.settings")
    django.setup()
    from gazetteer.current import current_gazetteer
    from mopsi.management.inputs import read_sources

    names = json.loads(NAMES_FILE.read_text(encoding="utf-8"))
    rows = (pages / "images.jsonl").read_text(encoding="utf-8").splitlines()
    urls = {json.loads(row)["url"] for row in rows}
    counts: Counter[str] = Counter()
    seconds = []
    for source in read_sources([pages / "images.warc.gz"]):
        if source.url not in urls:
            continue
        right = set(map(exact_key, names[site_of(source.url)]))
        gazetteer, load_image = current_gazetteer(), source.load_image
        without_ocr = extract(source.parse(), gazetteer, load_image=load_image, ocr=False)
        with_ocr = extract(source.parse(), gazetteer, load_image=load_image, ocr=True)
        counts["pages"] += 1
        counts["right without OCR"] += exact_key(without_ocr.name or "") in right
        counts["right with OCR"] += exact_key(with_ocr.name or "") in right
        logo = without_ocr.logo and load_image(without_ocr.logo)
        if logo:
            start = time.process_time()
            text = read_logo(logo)
            seconds.append(time.process_time() - start)
            counts["with a logo file"] += 1
            counts["of those, in doubt"] += is_doubtful(without_ocr.names)
            counts["of those, right from the logo alone"] += exact_key(text) in right
        if without_ocr.name != with_ocr.name:
            print(f"{source.url}: {without_ocr.name} became {with_ocr.name}")
    for label, count in counts.items():
        print(f"{label:<38}{count:3}")
    print(f"median CPU seconds a logo {sorted(seconds)[len(seconds) // 2]:.2f}")


if __name__ == "__main__":
    main()
