"""The keys and values of an Android power profile, from any of the forms in which it comes."""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Sequence
from xml.etree import ElementTree

from cryptoenergy.meters.profiles.profile import ProfileError

APK_ENTRY = "res/xml/power_profile.xml"
MAX_PROFILE_BYTES = 4 << 20
_BINARY_XML = b"\x03\x00\x08\x00"
_DUMPSYS_LINE = re.compile(rb"(?:^|\r)[ \t]*(cpu\.[\w.]+)=\[?([^\]\r\n]*)", re.MULTILINE)
# With three digits after it, a comma could mark thousands.
_DECIMAL_COMMA = re.compile(r"\d+,(\d\d?|\d{4,})|0,\d+")

Entries = list[tuple[str, list[float]]]
"""In the file's order, repeats included."""


class NoProfileError(ProfileError):
    """An APK or a reply that holds no profile at all."""


def read_entries(data: bytes) -> Entries:
    """From XML as text or compiled, an APK that holds either, or the output of dumpsys."""
    if data.startswith(b"PK"):
        data = _from_apk(data)
    if len(data) > MAX_PROFILE_BYTES:
        raise ProfileError(f"it is larger than {MAX_PROFILE_BYTES >> 20} MiB, which no power profile is")
    if data.startswith(_BINARY_XML):
        data = _decompiled(data)
    if b"<" not in data[:200] and (lines := _DUMPSYS_LINE.findall(data)):
        return [(key.decode(), _numbers(values.decode(errors="replace").split(","))) for key, values in lines]
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise NoProfileError(f"it is not power_profile.xml, an APK or the output of dumpsys ({error})") from error
    # On Android an item wins over an array of its name, as a later entry does here.
    arrays = [(a.get("name", ""), _numbers([v.text for v in a.iter("value")])) for a in root.iter("array")]
    return arrays + [(item.get("name", ""), _numbers([item.text])) for item in root.iter("item")]


def _from_apk(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as apk, apk.open(APK_ENTRY) as entry:
            return entry.read(MAX_PROFILE_BYTES + 1)
    except KeyError as error:
        raise NoProfileError(f"it has no {APK_ENTRY}") from error
    except (zipfile.BadZipFile, zlib.error) as error:
        raise ProfileError(f"it is a damaged APK ({error})") from error


def _decompiled(data: bytes) -> bytes:
    # Slow to import, and seldom needed.
    from pyaxmlparser.axmlprinter import AXMLPrinter

    try:
        return bytes(AXMLPrinter(data).get_xml())
    except Exception as error:  # The parser raises whatever a damaged file happens to cause.
        raise ProfileError("it is damaged binary XML") from error


def _numbers(texts: Sequence[str | None]) -> list[float]:
    """An entry that is left empty has none."""
    filled = [(text or "").strip() for text in texts]
    return list(map(_number, filled)) if any(filled) else []


def _number(text: str) -> float:
    """NaN for what is no number. Android reads that as 0, which would make a step free."""
    try:
        return float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
    except ValueError:
        return math.nan
