"""JSON-LD as a list of items: arrays and graphs unwrapped, and each @id one item."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

Item = dict[str, Any]


class Graph:
    def __init__(self, blocks: Sequence[str]) -> None:
        self.errors: list[str] = []
        self.items: list[Item] = []
        """Those of schema.org that stand by themselves, and are not only part of another."""
        self._by_id: dict[str, Item] = {}
        self._references: set[tuple[str, str]] = set()
        for block in blocks:
            try:
                self._add(_parse(block), "")
            except json.JSONDecodeError as error:
                near = " ".join(error.doc[max(error.pos - 25, 0) : error.pos + 25].split())
                self.errors.append(f"a JSON-LD block is not valid JSON near “{near}”")
            except (RecursionError, ValueError):
                self.errors.append("a JSON-LD block is nested too deeply, or a number too long")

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

    def is_named_by_another(self, item: Item, names: Sequence[str]) -> bool:
        """Whether one of these properties refers to it, anywhere."""
        return any((name, str(item.get("@id"))) in self._references for name in names)

    def _add(self, data: Any, context: str) -> None:
        for item in (each for each in listed(data) if isinstance(each, dict)):
            its_context = str(item.get("@context", context))
            self._add(item.get("@graph"), its_context)
            if "schema.org" in its_context:
                self._index({name: value for name, value in item.items() if name != "@graph"})
                self.items += [] if _is_reference(item) else [item]

    def _index(self, data: Any, under: str = "") -> None:
        for item in (each for each in listed(data) if isinstance(each, dict)):
            if isinstance(name := item.get("@id"), str):
                self._references.add((under, name))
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
    return {name.rpartition("/")[2].removeprefix("schema:") for name in names}


def _is_reference(item: Item) -> bool:
    return "@id" in item and item.keys() <= {"@id", "@type", "@context"}


def _parse(block: str) -> Any:
    """Google forgives a comment or CDATA wrapper, a closing semicolon and raw line breaks."""
    text = block.strip()
    for wrapper in ("<!--", "//<![CDATA[", "/*<![CDATA[*/", "<![CDATA["):
        text = text.removeprefix(wrapper).strip()
    for wrapper in ("-->", "//]]>", "/*]]>*/", "]]>", ";"):
        text = text.removesuffix(wrapper).strip()
    # An escape can spell half a character, which nothing can store.
    data = json.loads(text or "null", strict=False)
    if "\\ud" in text.lower():
        return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    return data
