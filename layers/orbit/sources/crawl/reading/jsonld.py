"""JSON-LD as a list of items: arrays and graphs unwrapped, and each @id one item."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ada_url import join_url

Item = dict[str, Any]

_VOCABULARY = re.compile(r"^(?:schema:|https?://(?:www\.)?schema\.org/)")
_OPENING = re.compile(r"(?:[\s\ufeff]|<!--|(?://|/\*)? ?<!\[CDATA\[ ?(?:\*/)?)*+")
_CLOSINGS = ("-->", "*/", "]]>", "/*", "//", ";")


class Graph:
    def __init__(self, blocks: Sequence[str], base: str) -> None:
        self._base = base
        self.errors: list[str] = []
        self.items: list[Item] = []
        """Those of schema.org that stand by themselves, and are not only part of another."""
        self._by_id: dict[str, Item] = {}
        self._referred_to_as: defaultdict[str, set[str]] = defaultdict(set)
        for block in blocks:
            try:
                self._add(_parse(block, self._plain), "")
            except json.JSONDecodeError as error:
                near = " ".join(error.doc[max(error.pos - 25, 0) : error.pos + 25].split())
                self.errors.append(f"a JSON-LD block is not valid JSON near “{near}”")
            except (RecursionError, ValueError):
                self.errors.append("a JSON-LD block is nested too deeply, or has a bad number")

    def values(self, item: Item, name: str) -> list[Any]:
        """A property's values that are not blank, each reference replaced by what it names."""
        value = self.whole(item).get(name)
        found = (self.whole(each) if isinstance(each, dict) else each for each in listed(value))
        return [each for each in found if each not in (None, {}, []) and str(each).strip()]

    def children(self, item: Item, name: str) -> list[Item]:
        """A property's items, but for references to what some other page describes."""
        found = (each for each in self.values(item, name) if isinstance(each, dict))
        return [each for each in found if not _is_reference(each)]

    def text(self, item: Item, name: str) -> str:
        plain = (each for each in self.values(item, name) if isinstance(each, str | int | float))
        return " ".join(str(next(plain, "")).split())

    def whole(self, item: Item) -> Item:
        name = item.get("@id")
        return self._by_id.get(name, item) if isinstance(name, str) else item

    def roles_of(self, item: Item) -> set[str]:
        """The properties by which other items refer to it."""
        return self._referred_to_as.get(str(item.get("@id")), set()) - {""}

    def _plain(self, item: Item) -> Item:
        """One spelling for each name and each id."""
        names = (_VOCABULARY.sub("", name) for name in item)
        # Wix writes "Offers", and Google takes it.
        item = dict(
            zip((name[:1].lower() + name[1:] for name in names), item.values(), strict=True)
        )
        if isinstance(item.get("@id"), str):
            with suppress(ValueError):
                item["@id"] = join_url(self._base, item["@id"])
        return item

    def _add(self, data: Any, context: str) -> None:
        for item in (each for each in listed(data) if isinstance(each, dict)):
            its_context = str(item.get("@context", context))
            self._add(item.get("@graph"), its_context)
            if "schema.org" in its_context or not its_context:
                self._index({name: value for name, value in item.items() if name != "@graph"})
                self.items += [] if _is_reference(item) else [item]

    def _index(self, data: Any, under: str = "") -> None:
        for item in (each for each in listed(data) if isinstance(each, dict)):
            if isinstance(name := item.get("@id"), str):
                self._referred_to_as[name].add(under)
                known = self._by_id.setdefault(name, {})
                known |= {key: value for key, value in item.items() if not known.get(key)}
            for key, value in item.items():
                self._index(value, key)


def listed(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for each in value:
            yield from listed(each)
    elif value is not None:
        yield value


def types_of(item: Item) -> set[str]:
    names = (str(name) for name in listed(item.get("@type")))
    return {_VOCABULARY.sub("", name) for name in names}


def _is_reference(item: Item) -> bool:
    return "@id" in item and item.keys() <= {"@id", "@type", "@context"}


def _parse(block: str, read_item: Callable[[Item], Item]) -> Any:
    """Google forgives a comment or CDATA wrapper, a closing semicolon and raw line breaks."""
    text = _OPENING.sub("", block, count=1).strip()
    for closing in _CLOSINGS:
        text = text.removesuffix(closing).strip()
    # An escape can spell half a character, which nothing can store. No check needs an emoji.
    text = re.sub(r"(?i)\\ud[89a-f][0-9a-f]{2}", r"\\ufffd", text)
    return json.loads(text or "null", strict=False, object_hook=read_item, parse_constant=int)
