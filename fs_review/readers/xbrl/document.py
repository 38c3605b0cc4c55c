"""From a file to a parsed document, within limits. No entity is resolved and nothing is fetched."""

import codecs
import gzip
import io
import re
import zlib
from html.entities import name2codepoint
from pathlib import Path

from lxml import etree

from fs_review.core.errors import InputError

Element = etree._Element

LARGEST_FILE = 100 * 2**20
LARGEST_UNZIPPED = 100 * 2**20
MOST_TAGS = 5_000_000
# libxml2's own limit, which holds as long as `huge_tree` stays off.
DEEPEST_NESTING = 256

_START = re.compile(rb"<\?xml\s|<(?:\w+:)?html[\s>]", re.IGNORECASE)
_END = re.compile(rb"</(?:\w+:)?html\s*>", re.IGNORECASE)
_NAMED_CHARACTER = re.compile(rb"&(?!amp;|lt;|gt;|quot;|apos;)([A-Za-z]\w{1,8});")
_DECLARATION = re.compile(rb"<\?xml\s[^>]*\?>")


def load_document(path: Path) -> Element:
    data = _markup(_unzipped(_read(path)))
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise InputError(f"its elements nest more than {DEEPEST_NESTING} deep") from None
        raise InputError(
            f"it is not well-formed XHTML ({error.msg}); download the filing itself, not a page"
            " saved from a browser"
        ) from None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"it cannot be opened: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise InputError(f"it is larger than the limit of {LARGEST_FILE >> 20} MiB")
    return data


def _unzipped(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LARGEST_UNZIPPED + 1)
    except EOFError:
        raise InputError("it is cut short: the gzip data ends early") from None
    except (OSError, zlib.error) as error:
        raise InputError(f"its gzip data is damaged: {error}") from None
    if len(data) > LARGEST_UNZIPPED:
        raise InputError(f"it unzips past the limit of {LARGEST_UNZIPPED >> 20} MiB")
    return data


def _markup(data: bytes) -> bytes:
    """The XHTML alone, without the wrapper that EDGAR puts round a submitted document."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    if not data.strip():
        raise InputError("it is empty")
    start = _START.search(data)
    if start is None or b"inlineXBRL" not in data:
        raise InputError("it is not an inline XBRL filing, such as a 10-K's main .htm on EDGAR")
    if b"<!ENTITY" in data:
        raise InputError("it declares XML entities, which no filing may and which are not resolved")
    end = _END.search(data, start.start())
    if end is None:
        raise InputError("it is cut short: the closing </html> tag is missing")
    if data.count(b"<") > MOST_TAGS:
        raise InputError(f"it has more than the limit of {MOST_TAGS:,} tags")
    return _NAMED_CHARACTER.sub(_by_number, _as_utf8(data[start.start() : end.end()]))


def _as_utf8(data: bytes) -> bytes:
    """An editor that saves a filing again leaves its declared encoding behind, so ignore that."""
    if declaration := _DECLARATION.match(data):
        data = data[declaration.end() :]
    try:
        data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace").encode()
    return data


def _by_number(match: re.Match[bytes]) -> bytes:
    point = name2codepoint.get(match[1].decode())
    return b"&#%d;" % point if point else match[0]
