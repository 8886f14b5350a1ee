"""Reads a file's bytes as text in a way that writes back to the same bytes."""

import codecs
from dataclasses import dataclass

# UTF-32 first, since its little-endian mark begins with UTF-16's.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


@dataclass(frozen=True)
class TextFile:
    text: str
    encoding: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding, "surrogateescape")

    def with_own_line_ends(self, piece: str) -> str:
        """Models write LF. A file whose lines end both ways is left to be matched as it is."""
        if "\r\n" in self.text and self.text.count("\r\n") == self.text.count("\n"):
            return piece.replace("\r\n", "\n").replace("\n", "\r\n")
        return piece


def decode(data: bytes) -> TextFile:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            try:
                return TextFile(data[len(mark) :].decode(encoding), encoding, mark)
            except UnicodeDecodeError:
                break
    if not data.isascii() and data.decode(errors="ignore").isascii():
        # None of its high bytes is UTF-8. Latin-1 is a guess, but one that keeps every byte.
        return TextFile(data.decode("latin-1"), "latin-1")
    return TextFile(data.decode(errors="surrogateescape"), "utf-8")
