"""A generated country of places, whose towns, kinds and words are as uneven as real ones."""

import random
from collections.abc import Iterator
from datetime import date
from itertools import accumulate, product

from gazetteer.geometry import Point
from gazetteer.lookup import Address, PointOfInterest

TOWNS = 300
"""By Zipf's law the largest has a sixth of all places."""
KINDS = {
    "restaurant": "amenity=restaurant",
    "cafe": "amenity=cafe",
    "hairdresser": "shop=hairdresser",
    "pizza": "cuisine=pizza",
    "supermarket": "shop=supermarket",
    "hotel": "tourism=hotel",
    "pharmacy": "amenity=pharmacy",
    "bakery": "shop=bakery",
}
HOURS = ("", "", "24/7", "Mo-Fr 09:00-17:00", "Mo-Sa 10:00-21:00; Su 12:00-18:00")
SHARE_WITH_TEXT = 0.2
WORDS_OF_TEXT = 25


class Country:
    def __init__(self, seed: int = 1) -> None:
        self._random = random.Random(seed)
        syllables = ["".join(pair) for pair in product("bdgklmprstv", "aeiou")]
        every_word = ["".join(parts) + "x" for parts in product(syllables, repeat=3)]
        self.words = self._random.sample(every_word, 50_000)
        self._towns = [Point(60.2, 24.94)]
        for _ in range(TOWNS - 1):
            lat, lon = self._random.uniform(60.8, 66), self._random.uniform(25.5, 29.5)
            self._towns.append(Point(lat, lon))
        self._zipf = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        self._made = 0

    def somewhere(self) -> Point:
        """Returns a random point, as likely to be in a town as a place is."""
        [town] = self._random.choices(self._towns, cum_weights=self._zipf[:TOWNS])
        spread = 0.04 * self._random.random()
        lat, lon = self._random.gauss(town.lat, spread), self._random.gauss(town.lon, 2 * spread)
        return Point(lat, lon)

    def common_word(self) -> str:
        """Returns a kind of place, which between 5 and 37 % of all places are."""
        return self._random.choices(list(KINDS), cum_weights=self._zipf[: len(KINDS)])[0]

    def rare_word(self) -> str:
        """Returns a word that between 10 and 600 places in a million have."""
        return self._random.choice(self.words[1_000:])

    def places(self, count: int) -> Iterator[PointOfInterest]:
        for _ in range(count):
            self._made += 1
            kind = self.common_word()
            tags = {"opening_hours": self._random.choice(HOURS)}
            if self._random.random() < SHARE_WITH_TEXT:
                tags["description"] = f"{self._text(WORDS_OF_TEXT)} {self.common_word()}"
            yield PointOfInterest(
                id=f"n{self._made}",
                name=f"{self._text(2)} {kind * self._random.randrange(2)}".title().strip(),
                point=self.somewhere(),
                categories=(KINDS[kind],),
                address=Address(f"{self._text(1).title()}katu", "1", country_code="FI"),
                updated=date(self._random.randrange(2012, 2026), 1, 1),
                tags=tags,
            )

    def _text(self, length: int) -> str:
        return " ".join(self._random.choices(self.words, cum_weights=self._zipf, k=length))
