import base64
import zlib

import pytest

import rulescore
from rulescore import ScenarioError
from rulescore.core.files.examples import example_names
from rulescore.handouts.links import Link, LinkKind, read_link, site_address, write_link

SITE = "https://games.example/rulescore/"


def payload_of(link):
    return write_link(SITE, link).removeprefix(f"{SITE}#link?")


def carrying(data):
    return "scenario." + base64.urlsafe_b64encode(zlib.compress(data)).decode()


@pytest.mark.parametrize("name", example_names())
def test_a_link_carries_its_scenario_whole(name):
    link = Link(LinkKind.EXERCISE, rulescore.example(name))
    payload = payload_of(link)
    assert payload[-1].isalnum()
    assert read_link(payload) == read_link(f"{payload}).") == link


def test_a_link_cut_anywhere_says_so():
    payload = payload_of(Link(LinkKind.SCENARIO, rulescore.example("window")))
    # The last two letters may be only padding.
    for length in range(len(payload) - 2):
        with pytest.raises(ScenarioError, match="cut off"):
            read_link(payload[:length])


def test_a_changed_letter_is_noticed():
    payload = payload_of(Link(LinkKind.SCENARIO, rulescore.example("window")))
    with pytest.raises(ScenarioError, match="cut off"):
        read_link(payload[:60] + payload[60:70].swapcase() + payload[70:])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b" " * 6_000_000, "limit of 5 MB"),
        (b"combatants: [" + b"{name: A, actions: 4}," * 501 + b"]", "500"),
        (b"format: 99\ncombatants: []", "newer"),
        (b"[" * 100, "nesting"),
    ],
    ids=["size", "combatants", "format", "nesting"],
)
def test_the_limits_apply_once_it_is_unpacked(data, words):
    with pytest.raises(ScenarioError, match=words):
        read_link(carrying(data))


def test_the_site_is_found_from_any_of_its_addresses():
    for typed in (SITE, " https://games.example/rulescore ", f"{SITE}#share", f"{SITE}?from=chat#link?x"):
        assert site_address(typed) == SITE
    for typed in ("games.example", "javascript:alert(1)", "https://", "https://two words"):
        with pytest.raises(ScenarioError, match="not a web address"):
            site_address(typed)
