"""A scenario in a link. It travels in the fragment, which a browser sends to no server."""

import base64
import re
import zlib
from dataclasses import dataclass
from enum import StrEnum

from rulescore.core.files import disk
from rulescore.core.files.scenario_reader import MAX_MEGABYTES, read_draft
from rulescore.core.files.scenario_writer import dumps
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario

PAGE = "link"
PLACE = "The link"
MAX_CHARACTERS = 500_000  # browsers refuse addresses not much longer
ASK_AGAIN = "Copy the whole of it, or ask for it again. Some chat apps shorten long links; email does not."


class LinkKind(StrEnum):
    """What the page that opens a link is to do with its scenario."""

    SCENARIO = "scenario"
    EXERCISE = "exercise"
    CHARACTER = "character"


@dataclass(frozen=True)
class Link:
    """What a link carries."""

    kind: LinkKind
    scenario: Scenario


def site_address(typed: str) -> str:
    """The site's address, from that of any of its pages."""
    # http(s)://, a host and any path. A ?query or #fragment after them is dropped.
    match = re.fullmatch(r"(?i)(?P<address>https?://[^\s/?#@]+[^\s?#]*)([?#]\S*)?", typed.strip())
    if not match:
        raise Mistake("this is not a web address", "Open the site, and copy its address here, starting with https://.")
    address = match["address"]
    if address.endswith(("/", ".html")):
        return address
    return f"{address}/"


def write_link(site: str, link: Link) -> str:
    """The address that opens this on the `site`: the scenario's text, compressed, in base 64."""
    text = dumps(link.scenario).encode()
    packed = zlib.compress(text, 9)
    # Chat apps drop a final - or _ from a link. An extra zero byte makes the base 64 end in a letter instead.
    encoded = base64.urlsafe_b64encode(packed + b"\0").decode().rstrip("=")
    if len(encoded) > MAX_CHARACTERS or len(text) > MAX_MEGABYTES * disk.MEGABYTE:
        raise Mistake("this is too much for a link", "Download the scenario, and send the file.")
    return f"{site}#{PAGE}?{link.kind}.{encoded}"


def read_link(payload: str) -> Link:
    """What a link carries, given what follows its `?`. Anything stuck on after it, such as a full stop, is ignored."""
    # The kind, a full stop, and the scenario in URL-safe base 64.
    match = re.match(r"([a-z]+)\.([\w-]*)", payload, re.ASCII)
    if not match:
        raise _cut_off()
    kind, encoded = match.groups()
    if kind not in tuple(LinkKind):
        why = "it carries something that this Rulescore does not know"
        raise Mistake(why, "Reload the page while online, or ask for the link again.", place=PLACE)
    return Link(LinkKind(kind), read_draft(_unpack(encoded), PLACE))


def _cut_off() -> Mistake:
    return Mistake("it has been cut off", ASK_AGAIN, place=PLACE)


def _unpack(letters: str) -> bytes:
    """The scenario's text. No more is unpacked than a scenario may hold."""
    if len(letters) % 4 == 1:
        letters = letters[:-1]  # base 64 cannot end in one letter alone, so it was cut there
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(f"{letters}=="), MAX_MEGABYTES * disk.MEGABYTE + 1)
    except (zlib.error, ValueError):
        raise Mistake("it has been changed or cut off on its way", ASK_AGAIN, place=PLACE) from None
    disk.within(len(data), MAX_MEGABYTES, "a scenario", PLACE)
    if not unpacker.eof:
        raise _cut_off()
    return data
