"""Reads JavaScript's object and array literals as data, without running anything."""

import re

MAX_STEPS = 200_000
"""One reader takes at most this many tokens and escapes, which bounds its time on a page."""
MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""
    (?: \s++ | //[^\n]*+ | /\*.*?(?:\*/|\Z) )*+
    ( "(?:[^"\\]++|\\.)*+"
    | '(?:[^'\\]++|\\.)*+'
    | `(?:[^`\\]++|\\.)*+`
    | [^\s"'`{}\[\](),:/]++
    | [{}\[\](),:/]
    )
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|(\r\n|.))", re.DOTALL
)
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "0": "\0"}
_LINE_ENDS = ("\n", "\r", "\r\n")
_INTEGER = re.compile(r"[-+]?[0-9]{1,20}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_BOOLEANS = {"true": True, "!0": True, "false": False, "!1": False}
_QUOTES = "\"'`"
_OPENERS = ("{", "[", "(")
_CLOSERS = ("}", "]", ")")
_VALUE_ENDS = (",", *_CLOSERS)


class LiteralReader:
    """Reads the literals of one page. A value that only running the code would give is None."""

    def __init__(self) -> None:
        self._steps_left = MAX_STEPS
        self._source = ""
        self._position = 0
        self._token = ""

    def read(self, source: str) -> object:
        """Returns the object or array that `source` starts with, or None if it is not whole."""
        self._source = source
        self._position = 0
        try:
            self._advance()
            return self._container(depth=0)
        except ValueError:
            return None

    def _container(self, depth: int) -> object:
        """Reads an object or an array, and stops at its closing bracket."""
        if depth > MAX_DEPTH:
            raise ValueError("The literal is nested too deeply.")
        if self._token == "{":
            return self._object(depth)
        if self._token == "[":
            return self._array(depth)
        raise ValueError("No literal starts here.")

    def _object(self, depth: int) -> dict[str, object]:
        fields: dict[str, object] = {}
        self._advance()
        while self._token != "}":
            key = self._key()
            if key is None:
                self._skip_expression()
            else:
                fields[key] = self._value(depth)
            self._pass_comma(closer="}")
        return fields

    def _array(self, depth: int) -> list[object]:
        values = []
        self._advance()
        while self._token != "]":
            values.append(self._value(depth))
            self._pass_comma(closer="]")
        return values

    def _key(self) -> str | None:
        """Reads a key and its colon. A method, a spread or a computed key gives None."""
        key = self._token
        if key in _OPENERS or key in _VALUE_ENDS:
            return None
        self._advance()
        if self._token != ":":
            return None
        self._advance()
        if key[0] in _QUOTES:
            return _unquote(key)
        return key

    def _value(self, depth: int) -> object:
        """Reads up to the comma or bracket that ends a value."""
        value = None
        if self._token in ("{", "["):
            value = self._container(depth + 1)
            self._advance()
        elif self._token != "(" and self._token not in _VALUE_ENDS:
            value = _scalar(self._token)
            self._advance()
        if self._token in _VALUE_ENDS:
            return value
        # The value is only the start of an expression, as the 12 in `12 * 1.24` is.
        self._skip_expression()
        return None

    def _skip_expression(self) -> None:
        depth = 0
        while depth or self._token not in _VALUE_ENDS:
            if self._token in _OPENERS:
                depth += 1
            elif self._token in _CLOSERS:
                depth -= 1
            self._advance()

    def _pass_comma(self, closer: str) -> None:
        if self._token == ",":
            self._advance()
        elif self._token != closer:
            raise ValueError("The brackets do not match.")

    def _advance(self) -> None:
        match = _TOKEN.match(self._source, self._position)
        if match is None:
            raise ValueError("The source ends inside the literal.")
        self._token = match[1]
        self._position = match.end()
        self._steps_left -= 1 + self._token.count("\\")
        if self._steps_left < 0:
            raise ValueError("The page has too much code.")


def _scalar(token: str) -> object:
    if token[0] == "`" and "${" in token:
        return None
    if token[0] in _QUOTES:
        return _unquote(token)
    if _INTEGER.fullmatch(token):
        return int(token)
    if _DECIMAL.fullmatch(token):
        return float(token)
    return _BOOLEANS.get(token)


def _unquote(token: str) -> str:
    text = _ESCAPE.sub(_unescape, token[1:-1])
    # JavaScript writes a character such as an emoji as two halves, which this joins.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    if code:
        return chr(int(code, 16))
    if escape[4] in _LINE_ENDS:
        return ""
    return _ESCAPED.get(escape[4], escape[4])
