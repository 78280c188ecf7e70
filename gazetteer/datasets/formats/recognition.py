"""Unpacks a file and tells its format from its content."""

import bz2
import errno
import gzip
import io
import lzma
import re
import shutil
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast

from gazetteer.datasets.formats import addresses, geojson, geonames, overture
from gazetteer.datasets.formats.base import NoHeaderError, ParsedFile, UnreadableError
from gazetteer.datasets.formats.osm import read_osm
from gazetteer.datasets.formats.spreadsheet import ZIP_START
from gazetteer.datasets.formats.workbook import WORKBOOK_MEMBER
from gazetteer.errors import GazetteerError
from gazetteer.index.combined import CombinedIndex
from gazetteer.index.records import Record, Rejection

HEAD_BYTES = 2**16
# Real address files pack to between a half and a twentieth.
MAX_EXPANSION_RATIO = 200
EXPANSION_ALLOWANCE = 50 * 2**20
MAX_ARCHIVE_MEMBERS = 10_000
SAMPLE_FEATURES = 100
UNKNOWN = (
    "it is not map data that Mopsi reads: OSM PBF or XML, Overture, GeoNames, OpenAddresses,"
    " Ryhti, or a sheet with columns named street, number, latitude and longitude"
)

_OSM_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<osm[\s>]", re.S)
_FEATURE_LINE = re.compile(rb'^(?:\xef\xbb\xbf)?[ \t\x1e]*\{.*"Feature"', re.M)
_COLLECTION = re.compile(rb'"features"\s*:\s*\[')
_UNPACKING_ERRORS = (
    EOFError,
    OSError,
    NotImplementedError,
    UnicodeDecodeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)
_WORKBOOK_MEMBERS = (WORKBOOK_MEMBER, "content.xml")
_OTHER_JSON = "it is JSON, but neither a FeatureCollection nor one Feature on each line"
_OTHER_FEATURES = "its features are neither Overture's places nor addresses with a street"
_OTHER_PARQUET = "it is Parquet, but not Overture's places or addresses with their geometry"
_RESAVED = "it is a GeoNames file that a spreadsheet has rewritten: load it as it was downloaded"


@contextmanager
def unpacking() -> Iterator[None]:
    """Turns the errors of the decompression libraries into a GazetteerError."""
    try:
        yield
    except _UNPACKING_ERRORS as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # The disk's fault, not the file's.
        raise GazetteerError(f"it is cut short or damaged ({error})") from error


class SourceFile:
    """A file to load, which may be packed, and may hold several."""

    def __init__(self, path: Path, workspace: Path, known: CombinedIndex) -> None:
        self._path, self._workspace, self._known = path, workspace, known
        self._size = path.stat().st_size
        self._allowance = self._size * MAX_EXPANSION_RATIO + EXPANSION_ALLOWANCE
        self._file: IO[bytes] | None = None

    def position(self) -> tuple[int, int] | None:
        """Returns the bytes read and their total, or None while a library does the reading."""
        return (self._file.tell(), self._size) if self._file else None

    def contents(self) -> Iterator[ParsedFile]:
        """Yields each file inside. Read each one, within `unpacking`, before taking the next."""
        if not self._size:
            raise GazetteerError("it is empty")
        with self._path.open("rb") as file:
            if _head(file).startswith(ZIP_START):
                yield from self._members(zipfile.ZipFile(file), file)
            else:
                yield self._recognised(file, file)

    def _members(self, archive: zipfile.ZipFile, file: IO[bytes]) -> Iterator[ParsedFile]:
        members = [m for m in archive.infolist() if m.file_size and "__MACOSX" not in m.filename]
        if any(member.filename in _WORKBOOK_MEMBERS for member in members):
            file.seek(0)
            yield addresses.read_table(file, self._known)
            return
        if len(members) > MAX_ARCHIVE_MEMBERS:
            raise GazetteerError(f"it holds more than {MAX_ARCHIVE_MEMBERS:,} files")
        if sum(member.file_size for member in members) > self._allowance:
            raise _too_large_error()
        found, refusal = False, UNKNOWN
        for member in members:
            try:
                stream = archive.open(member)
            except (RuntimeError, NotImplementedError) as error:
                raise GazetteerError(
                    "it needs a password, or is packed in an unusual way"
                ) from error
            try:
                content = self._recognised(stream, file)
            except UnreadableError as error:  # A licence, a read-me or a summary.
                if str(error) != UNKNOWN:
                    refusal = f"in {member.filename}, {error}"
                continue
            found = True
            if len(members) > 1:
                content = replace(content, records=_from_member(content.records, member.filename))
            yield content
        if not found:
            raise UnreadableError(refusal)

    def _recognised(self, stream: IO[bytes], file: IO[bytes]) -> ParsedFile:
        head = _head(stream)
        if head.startswith((b"\x1f\x8b", b"BZh")):
            unpack: Callable[..., Any] = bz2.open if head.startswith(b"B") else gzip.open
            stream = cast(
                IO[bytes], io.BufferedReader(_LimitedStream(unpack(stream), self._allowance))
            )
            head = _head(stream)
        self._file = file
        if b"OSMHeader" in head[:20]:
            return read_osm(self._on_disk(stream, file), "pbf", self._workspace)
        if _OSM_XML.match(head):
            return read_osm(self._on_disk(stream, file), "osm", self._workspace)
        if head.startswith(b"PAR1"):
            return self._parquet(stream, file)
        if geonames.POSTCODE_LINE.search(head):
            return geonames.read_postcodes(stream)
        if geonames.TOWN_LINE.search(head):
            return geonames.read_towns(stream)
        if b'"Feature"' in head or b'"FeatureCollection"' in head:
            return self._geojson(stream, head)
        try:
            return addresses.read_table(stream, self._known)
        except NoHeaderError as error:
            is_resaved = geonames.RESAVED_POSTCODE_LINE.match(head.removeprefix(BOM_UTF8))
            raise UnreadableError(_RESAVED if is_resaved else UNKNOWN) from error

    def _geojson(self, stream: IO[bytes], head: bytes) -> ParsedFile:
        if _COLLECTION.search(head):
            features = geojson.collected_features(stream, head)
        elif _FEATURE_LINE.search(head):
            features = geojson.feature_lines(stream)
        else:
            raise UnreadableError(_OTHER_JSON)
        first = list(islice(features, SAMPLE_FEATURES))
        columns: set[str] = set()
        for feature in first:
            if isinstance(feature, geojson.FeatureRow):
                columns.update(feature.properties)
        form = overture.recognised_format(columns)
        if form:
            return overture.read_overture(form, chain(first, features))
        if columns and "street" not in columns:
            raise UnreadableError(_OTHER_FEATURES)
        return addresses.read_features(chain(first, features), self._known)

    def _parquet(self, stream: IO[bytes], file: IO[bytes]) -> ParsedFile:
        from gazetteer.datasets.formats.geoparquet import GeoParquet

        table = GeoParquet(self._on_disk(stream, file))
        form = overture.recognised_format(table.columns)
        if form is None or "geometry" not in table.columns:
            raise UnreadableError(_OTHER_PARQUET)
        columns = overture.ADDRESS_COLUMNS
        if form == overture.PLACES:
            columns = overture.PLACE_COLUMNS
        release = table.note(overture.RELEASE_NOTE)
        features = table.features(columns, overture.UNUSED_FIELDS)
        return replace(overture.read_overture(form, features, release), total=table.rows)

    def _on_disk(self, stream: IO[bytes], file: IO[bytes]) -> Path:
        """Returns the path of the unpacked content, for libraries that need random access."""
        self._file = None
        if stream is file:
            return self._path
        path = self._workspace / "unpacked"
        with path.open("wb") as unpacked:
            shutil.copyfileobj(stream, unpacked)
        return path


class _LimitedStream(io.RawIOBase):
    """A stream that refuses to unpack more than its allowance, which stops a compression bomb."""

    def __init__(self, stream: io.BufferedIOBase, allowance: int) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def readinto(self, buffer: Any) -> int:
        if self._stream.tell() > self._allowance:
            raise _too_large_error()
        return self._stream.readinto(buffer)


def _from_member(records: Iterator[Record], name: str) -> Iterator[Record]:
    """Adds the file's name to each rejection, since an archive's files all have line numbers."""
    for record in records:
        if isinstance(record, Rejection):
            yield record._replace(member=name)
        else:
            yield record


def _too_large_error() -> GazetteerError:
    return GazetteerError(f"it unpacks to over {MAX_EXPANSION_RATIO} times its size")


def _head(stream: IO[bytes]) -> bytes:
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    return head
