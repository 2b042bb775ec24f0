"""What a page's structured data says, and whether the page agrees."""

import re
from contextlib import suppress
from datetime import date, timedelta

from orbit.core.words import quoted
from orbit.sources.crawl.reading.document import Document
from orbit.sources.crawl.reading.jsonld import Graph, Item, types_of
from orbit.sources.crawl.reading.rich_results import (
    BUSINESSES,
    price_of,
    shortcomings,
    subjects_of,
)
from orbit.sources.crawl.signs import Sign

# Time zones can part two spellings of one moment by a day.
_SAME_DAY = timedelta(days=1)
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}
_OTHER_PRODUCT_MARKUP = "[itemtype*=Product], [typeof*=Product]"
_NUMBER = re.compile(r"\d[\d.,' ]{0,15}")


def read_structured_data(document: Document) -> None:
    if blocks := document.content.structured_data:
        graph = Graph(blocks, document.resolve.base)
        for problem in (*graph.errors, *shortcomings(graph)):
            document.note(Sign.INVALID_DATA, problem)
        for item in subjects_of(graph):
            _read_item(document, graph, item)
    is_product = document.metas.get("og:type", "").lower() in (
        "product",
        "product.item",
        "og:product",
    )
    is_marked = any("Product" in block for block in blocks)
    if is_product and not is_marked and not document.tree.css_first(_OTHER_PRODUCT_MARKUP):
        document.note(Sign.UNMARKED_PRODUCT)


def _read_item(document: Document, graph: Graph, item: Item) -> None:
    kinds = types_of(item)
    if "Product" in kinds and (offers := graph.children(item, "offers")):
        document.note(Sign.OFFER)
        if len(offers) == 1:
            _read_price(
                document, price_of(graph, offers[0]), graph.text(offers[0], "priceCurrency")
            )
    if kinds & BUSINESSES or "Organization" in kinds:
        _read_business(document, graph, item)
    if any(kind.endswith(("Article", "Posting")) for kind in kinds):
        _read_dates(document, graph, item)


def _read_price(document: Document, price: str, currency: str) -> None:
    """Only where the page prints prices in the same currency, and the number nowhere at all."""
    symbol, text = _SYMBOLS.get(currency), document.content.text
    if not (symbol and re.fullmatch(r"\d{1,9}(\.\d+)?", price)):
        return
    money = re.search(rf"\{symbol} ?[1-9][\d.,]*(?<![.,])|[1-9][\d.,]{{0,12}} ?\{symbol}", text)
    # With its separators gone, 1,299.00 and 1.299,- both begin as 1299.00 does.
    wanted = price.replace(".", "").strip("0")
    shown = (re.sub(r"\D", "", number) for number in _NUMBER.findall(text))
    rounded = str(round(float(price)))
    if money and wanted and not any(wanted in each or each == rounded for each in shown):
        document.note(Sign.UNSHOWN_PRICE, f"{price} {currency}, while the page shows {money[0]}")


def _read_business(document: Document, graph: Graph, item: Item) -> None:
    name = graph.text(item, "name")
    home = document.resolve(graph.text(item, "url") or graph.text(item, "@id") or "about:")
    if home == document.root and (
        graph.values(item, "aggregateRating") or graph.values(item, "review")
    ):
        document.note(Sign.OWN_RATING, quoted(name))
    streets = (graph.text(each, "streetAddress") for each in graph.children(item, "address"))
    street, telephones = next(streets, ""), graph.values(item, "telephone")
    if name and street and len(telephones) == 1 and not document.has(Sign.BUSINESS):
        document.note(Sign.BUSINESS, quoted(f"{name}, {street}"))
        document.note(Sign.TELEPHONE, graph.text(item, "telephone")[:40])


def _read_dates(document: Document, graph: Graph, item: Item) -> None:
    published, modified = (_day(graph.text(item, n)) for n in ("datePublished", "dateModified"))
    if published and modified and published - modified > _SAME_DAY:
        document.note(Sign.CLASHING_DATES, f"published on {published}, but changed on {modified}")
    tagged = _day(document.metas.get("article:published_time", ""))
    is_alone = sum(bool(graph.text(each, "datePublished")) for each in graph.items) == 1
    if published and tagged and is_alone and abs(published - tagged) > _SAME_DAY:
        document.note(
            Sign.CLASHING_DATES, f"published on {published}, but its meta tag says {tagged}"
        )


def _day(moment: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(moment[:10])
    return None
