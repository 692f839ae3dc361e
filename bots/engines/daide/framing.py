"""DAIDE on the wire: frames, and the 16-bit tokens inside them."""

import asyncio
import struct
from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby

from diplomacy.daide.tokens import STR_TO_BYTES

from negotiation.daide.expressions import Expression, Token, flatten, fold, quote, unquote
from negotiation.dialect import DialectError

GREETING = struct.pack(">HH", 1, 0xDA10)
"""The protocol's version, and its magic number."""
MAX_FRAME_BYTES = 0xFFFF
MAX_DEPTH = 64
_HEADER = struct.Struct(">BxH")
_NAME = struct.Struct(">H3sx")
_TEXT, _POWERS, _PROVINCES = 0x4B, 0x41, range(0x50, 0x58)
_NUMBERS = 0x4000


class Frame(IntEnum):
    INITIAL = 0
    REPRESENTATION = 1
    DIPLOMACY = 2
    FINAL = 3
    ERROR = 4


def pack(kind: Frame, body: bytes = b"") -> bytes:
    if len(body) > MAX_FRAME_BYTES:
        raise DialectError(f"a message is limited to {MAX_FRAME_BYTES} bytes")
    return _HEADER.pack(kind, len(body)) + body


async def read_frame(reader: asyncio.StreamReader) -> tuple[Frame, bytes]:
    kind, length = _HEADER.unpack(await reader.readexactly(_HEADER.size))
    if kind > max(Frame):
        raise DialectError("it does not speak DAIDE")
    return Frame(kind), await reader.readexactly(length)


class Lexicon:
    """Token numbers. A server on another map names its own powers and provinces on connecting."""

    def __init__(self, representation: bytes = b"") -> None:
        names = {int.from_bytes(code): name for name, code in STR_TO_BYTES.items()}
        if len(representation) % _NAME.size:
            raise DialectError("its list of names is cut short")
        if representation:
            names = {n: name for n, name in names.items() if n >> 8 not in (_POWERS, *_PROVINCES)}
        for code, name in _NAME.iter_unpack(representation):
            if not name.isalnum():
                raise DialectError("its names are not all letters and digits")
            names[code] = name.decode().upper()
        self._names = names
        self._codes = {name: code for code, name in names.items()}

    def decode(self, body: bytes) -> Expression:
        if len(body) % 2:
            raise DialectError("a message ends in half a token")
        return fold(self._tokens(struct.unpack(f">{len(body) // 2}H", body)), MAX_DEPTH)

    def encode(self, expression: Expression) -> bytes:
        codes = [*self._codes_of(token) for token in flatten(expression)]
        return struct.pack(f">{len(codes)}H", *codes)

    def _tokens(self, codes: tuple[int, ...]) -> Iterator[Token]:
        for is_text, run in groupby(codes, lambda code: code >> 8 == _TEXT):
            if is_text:
                yield quote("".join(chr(code & 0xFF) for code in run))
                continue
            for code in run:
                if code < _NUMBERS:
                    yield code - _NUMBERS if code >= _NUMBERS // 2 else code
                else:
                    # A token from a newer syntax keeps its number, so that `HUH` can quote it.
                    yield self._names.get(code, f"#{code:04X}")

    def _codes_of(self, token: Token) -> list[int]:
        if isinstance(token, int):
            return [token % _NUMBERS]
        if token in self._codes:
            return [self._codes[token]]
        if token.startswith("'"):
            return [_TEXT << 8 | byte for byte in unquote(token).encode("latin-1", "replace")]
        if token.startswith("#"):
            return [int(token[1:], 16)]
        raise DialectError(f"{token} is not a token of this game")
