"""Which encoding a text file is in."""

import codecs
import re

from fs_review.core.errors import InputError, shown

# UTF-32 comes first, as its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
# What spreadsheets and banks save in, where that is not Unicode.
_CODE_PAGES = ["cp1252", "cp1250", "cp1251", "cp1254", "cp932", "gb18030", "cp949", "big5"]
_CHUNK = 2**20
_SAMPLE = 2**16


def find_encoding(path: str, data: bytes, given: str | None, option: str) -> str:
    """An encoding in which the whole file decodes."""
    named = given or next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if named is None:
        named = _wide_encoding(data[:_SAMPLE])
    if named is None:
        if re.search(rb"[\x01-\x08\x0e-\x19]", data[:_SAMPLE]):
            raise InputError(f"{path} is neither CSV text nor an .xlsx workbook")
        return "utf-8" if _first_fault(data, "utf-8") is None else _code_page(path, data, option)
    try:
        "".encode(named)
        line = _first_fault(data, named)
    except (LookupError, UnicodeError):
        raise InputError(f"{path} cannot be read in the encoding {shown(named)}") from None
    if line is not None:
        raise InputError(f"{path}, line {line}: not {named} text; name the encoding with {option}")
    return named


def _wide_encoding(sample: bytes) -> str | None:
    """UTF-16 without a mark has a zero in every other byte of its digits and separators."""
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 4 < len(sample) or min(even, odd) * 10 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _first_fault(data: bytes, encoding: str) -> int | None:
    """The line of the first byte that does not decode."""
    decoder = codecs.getincrementaldecoder(encoding)()
    for start in range(0, len(data), _CHUNK):
        try:
            decoder.decode(data[start : start + _CHUNK], start + _CHUNK >= len(data))
        except UnicodeDecodeError as error:
            return data.count(b"\n", 0, start + error.start) + 1
    return None


def _code_page(path: str, data: bytes, option: str) -> str:
    start = re.search(rb"[\x80-\xff]", data)
    assert start is not None
    window = data[max(0, start.start() - 200) :][: 16 * _SAMPLE].splitlines()
    sample = b"\n".join([line for line in window if not line.isascii()][:500])
    # Western text has its accents and signs one or two at a time, which is too little for a
    # statistical guess to go on. Other scripts come in runs.
    candidates = [] if re.search(rb"[\x80-\xff]{4}|(?:[\x81-\x9f].){3}", sample) else ["cp1252"]
    if not candidates or _first_fault(data, "cp1252") is not None:
        from charset_normalizer import from_bytes

        candidates += [match.encoding for match in from_bytes(sample, cp_isolation=_CODE_PAGES)]
    for encoding in (*candidates, *_CODE_PAGES):
        if _first_fault(data, encoding) is None:
            return encoding
    raise InputError(f"{path} is in an unknown encoding; name it with {option}")
