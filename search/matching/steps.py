"""The steps from a reading that found nothing to others that may do better."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, product

from gazetteer.geometry import Box
from gazetteer.names.keys import edits
from search.matching.similar_names import similar_kinds, similar_names
from search.places.spelling import corrections, near_spellings
from search.query.assembly import read_cover
from search.query.choosing import Step
from search.query.clauses import Naming, Query
from search.query.concepts import meaning_concept, ranked_kinds
from search.query.kinds import kinds_tagged
from search.query.lexicon import Role
from search.query.logic import is_content, is_telling
from search.query.loosening import loosened
from search.query.meaning.guessing import guess_meaning
from search.query.name_readings import name_readings
from search.query.other_languages import likely_languages
from search.query.parser import parse, parse_query
from search.query.reading import Reading
from search.query.reference import word_rank
from search.query.sentence import Sentence, tokens_of
from search.query.spans import Mark

MAX_RESPELLINGS = 5
MAX_WHOLE_RESPELLINGS = 2
MAX_SPELLINGS_COMPARED = 256
MIN_PREFIX_CHARS = 4
MAX_SPANS_IN_LIST = 4
MIN_SIMILARITY = {None: 0.75, Role.GOODS: 0.78, Role.KIND: 0.86}
"""The model must find the words this like a listed phrase, by the best that is known of them."""
MIN_ONE_WORD_SIMILARITY = 0.8
MIN_AGREEING_PHRASES = 3
_SURE_ROLES = (Role.KIND, Role.FACT, Role.PRESET, Role.GOODS, Role.NEED)


def starts(sentence: Sentence, area: Box) -> Iterator[tuple[Reading, tuple[Step, ...]]]:
    """Yields the readings to begin with, each with the steps that may follow it."""
    first, *others = parse(sentence)
    asking = [other for other in others if other.question and not first.question]
    for reading in (first, *asking):
        for name in name_readings(reading):
            yield name, ()
    if first.is_emergency:
        yield first, (_BEYOND_RADIUS,)
        return
    yield first, (*_ALL_STEPS, Step("typo_in_phrase", partial(_respelt_whole, area=area)))
    for other in others:
        yield other, (_LOOSENING,)


def _chain_spelling(reading: Reading) -> Iterator[Reading]:
    """Spells a chain as its shops do: "McDonald's" for "maccas"."""
    wanted = list(reading.wanted)
    for number, clause in enumerate(wanted):
        chain = clause.chain(reading.sentence.country_code)
        if chain and clause.plain:
            wanted[number] = parse_query(chain.name.lower(), clause.languages)
    if tuple(wanted) != reading.wanted:
        yield replace(reading, wanted=tuple(wanted)).doubting("chain_spelling")


def _respelt(reading: Reading) -> Iterator[Reading]:
    sentence = reading.sentence
    unknown: set[str] = set()
    for clause in reading.wanted:
        if not clause.chain(sentence.country_code):  # Lidl is no lido.
            unknown |= _unknown_words(clause)
    choices = {}
    for at, word in enumerate(sentence.words):
        if word in unknown:
            choices[at] = _spellings(word, sentence.languages, is_in_name=len(unknown) > 1)
    for changes in _likeliest_changes(choices, sentence.words):
        if changes:
            yield _corrected(reading, changes)


def _corrected(reading: Reading, changes: dict[int, str]) -> Reading:
    sentence = reading.sentence
    other = _reread(reading, replace(sentence, text=sentence.replacing(changes)))
    still_unknown = set().union(*map(_unknown_words, other.wanted))
    doubts = ["typo" if still_unknown.isdisjoint(changes.values()) else "typo_in_name"]
    for at, word in changes.items():
        if word.replace(" ", "") not in {sentence.words[at], *edits(sentence.words[at])}:
            doubts.append("second_typo")
    return replace(other, corrected=True).doubting(*doubts)


def _spellings(word: str, languages: tuple[str, ...], is_in_name: bool) -> list[str]:
    """Returns what an unknown word may be, itself included, the likeliest first."""
    corrected = corrections(word, languages)
    if corrected or not is_in_name:
        return [*corrected, word]
    return [word, *near_spellings(word, languages)]


def _likeliest_changes(
    choices: dict[int, list[str]], typed: tuple[str, ...]
) -> Iterator[dict[int, str]]:
    """Yields the new words by their positions, for the few likeliest ways to spell the sentence."""
    ways = islice(product(*map(enumerate, choices.values())), MAX_SPELLINGS_COMPARED)
    for way in sorted(ways, key=lambda way: sum(rank for rank, _ in way))[:MAX_RESPELLINGS]:
        chosen = zip(choices, way, strict=True)
        yield {at: new for at, (_, new) in chosen if new != typed[at]}


def _respelt_whole(reading: Reading, area: Box) -> Iterator[Reading]:
    """Compares all of a clause's words at once with the kinds, and with the names in the area."""
    sentence = reading.sentence
    for clause in reading.wanted:
        if clause.naming is Naming.UNLIKELY or clause.chain(sentence.country_code):
            continue
        for typed in clause.names:
            kinds = similar_kinds(typed, sentence.languages)
            names = similar_names(typed, sentence.languages, area)
            for doubt, found in (("typo_in_phrase", kinds), ("typo_in_whole_name", names)):
                for similar in found[:MAX_WHOLE_RESPELLINGS]:
                    text = sentence.text.replace(typed, similar.text)
                    if text != sentence.text:
                        other = _reread(reading, replace(sentence, text=text))
                        further = ["second_typo"] * int(max(0, similar.typos - 1))
                        yield replace(other, corrected=True).doubting(doubt, *further)


def _cut_short(reading: Reading) -> Iterator[Reading]:
    *others, clause = reading.wanted
    *earlier, last = [token.word for token in tokens_of(clause.text)]
    is_fragment = len(last) >= MIN_PREFIX_CHARS and word_rank(last, clause.languages) is None
    if last in _unknown_words(clause) and (earlier or is_fragment):
        yield replace(reading, wanted=(*others, clause.cut_short())).doubting("cut_short")


def _other_languages(reading: Reading) -> Iterator[Reading]:
    """A phone is often set to another language than its owner thinks in."""
    sentence = reading.sentence
    is_short = len(reading.text) < MIN_PREFIX_CHARS and reading.text.isascii()
    if is_short or not any(map(_unknown_words, reading.wanted)):
        return
    for language in likely_languages(sentence.words, sentence.languages):
        other = _reread(reading, replace(sentence, languages=(language, "en")))
        if other.concepts and all(concept.role in _SURE_ROLES for concept in other.concepts):
            yield other.doubting("other_language")


def _like_the_chain(reading: Reading) -> Iterator[Reading]:
    """Reads a chain as its kind, so that a town without a Lidl shows supermarkets."""
    wanted, dropped = [], []
    for clause in filter(_unknown_words, reading.wanted):
        chain = clause.chain(reading.sentence.country_code)
        if chain:
            for kind in kinds_tagged(chain.tags)[-1:]:
                concept = meaning_concept(clause.text, Role.NEED, {kind: 1.0}, clause.languages)
                wanted.append(clause.having([concept]))
                dropped.append(clause.text)
    if len(wanted) == len(reading.wanted):
        other = replace(reading, wanted=tuple(wanted), dropped=tuple(dropped))
        yield other.doubting("like_the_chain")


def _kind_as_name(reading: Reading) -> Iterator[Reading]:
    [clause, *others] = reading.wanted
    if clause.naming is Naming.UNLIKELY and clause.names and not others:
        named = replace(clause, naming=Naming.POSSIBLE)
        yield replace(reading, wanted=(named,)).doubting("kind_as_name")


def _guessed(reading: Reading) -> Iterator[Reading]:
    """Yields the sentence model's reading, if there is a model and it is sure enough."""
    [clause, *others] = reading.wanted
    if others or (clause.naming is not Naming.LIKELY and len(clause.concepts) == 1):
        return
    guess = guess_meaning(clause.text, clause.languages)
    if not guess or guess.similarity < MIN_SIMILARITY[_best_known_role(clause)]:
        return
    # To the model, one unfamiliar word is much like any other.
    is_agreed = (
        guess.support >= MIN_AGREEING_PHRASES and guess.similarity >= MIN_ONE_WORD_SIMILARITY
    )
    kinds = ranked_kinds(guess.kinds)
    if kinds and (" " in clause.text or is_agreed):
        need = meaning_concept(clause.text, Role.NEED, kinds, clause.languages)
        facts = clause.facts
        yield replace(reading, wanted=(clause.having([need, *facts]),)).doubting("model_guess")


def _best_known_role(clause: Query) -> Role | None:
    roles = {one.role for one in clause.required if one.kinds and not one.is_broad}
    if roles - {Role.GOODS, Role.TERM}:
        return Role.KIND
    return Role.GOODS if Role.GOODS in roles else None


def _and_as_or(reading: Reading) -> Iterator[Reading]:
    """No one place is both Aldi and Lidl. Facts and long sentences are not read so."""
    if not _is_list(reading):
        return
    other = read_cover(reading.sentence, reading.spans, and_as_or=True)
    facts = {concept.fact for concept in reading.concepts if concept.fact}
    for clause in other.wanted:
        things = [concept for concept in clause.required if not concept.fact]
        is_simple = len(things) == 1 or all(concept.is_plain for concept in things)
        if not is_simple or len(clause.required) - len(things) < len(facts):
            return
    if len(other.wanted) > len(reading.wanted):
        yield other.doubting(*reading.doubts, "and_as_or")


def _is_list(reading: Reading) -> bool:
    """Returns False where "and" joins two statements: "we got off the bus and want pizza"."""
    spans = [span for span in reading.spans if span.meaning is not Mark.SMALL]
    if sum(map(is_content, spans)) > MAX_SPANS_IN_LIST:
        return False
    for before, link, after in zip(spans, spans[1:], spans[2:], strict=False):
        if link.meaning is Mark.AND and is_telling(before) and is_telling(after):
            return True
    return False


def _beyond_radius(reading: Reading) -> Iterator[Reading]:
    yield reading.doubting("beyond_radius")


def _reread(reading: Reading, sentence: Sentence) -> Reading:
    """Returns the cheapest reading of a changed sentence, with the doubts of the one before."""
    return replace(parse(sentence)[0], doubts=reading.doubts)


def _unknown_words(clause: Query) -> set[str]:
    return {concept.wordings[0].words[0] for concept in clause.plain}


_LOOSENING = Step("loosened", loosened)
_BEYOND_RADIUS = Step("beyond_radius", _beyond_radius)
_ALL_STEPS = (
    Step("chain_spelling", _chain_spelling),
    Step("typo", _respelt, then=[_LOOSENING]),
    Step("cut_short", _cut_short),
    Step("other_language", _other_languages, then=[_LOOSENING, _BEYOND_RADIUS]),
    Step("like_the_chain", _like_the_chain),
    Step("kind_as_name", _kind_as_name),
    Step("model_guess", _guessed, then=[_LOOSENING]),
    Step("and_as_or", _and_as_or),
    _LOOSENING,
    _BEYOND_RADIUS,
)
