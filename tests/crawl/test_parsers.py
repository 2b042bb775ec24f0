"""Seeded properties of the parsers that Orbit has written itself."""

import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from multidict import CIMultiDict, CIMultiDictProxy
from pydantic_core import to_json

from orbit.cli.url_list import read_url_list
from orbit.core.answers import Response
from orbit.core.errors import OrbitError
from orbit.core.urls import page_url
from orbit.detectors.judgement import Judgement
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.likeness import alike, sketch_of
from orbit.sources.crawl.pace import retry_after_seconds
from orbit.sources.crawl.pages import Content, Page, Role
from orbit.sources.crawl.reading import directives, html
from orbit.sources.crawl.reading.serving import read_serving
from orbit.sources.crawl.reading.sitemap import parse_sitemap
from orbit.sources.crawl.robots import Robots
from orbit.sources.crawl.survey import Survey

BASES = st.sampled_from(["http://a.test/", "https://a.test/x/y?q=/z", "http://a.test:81/x/y/"])
URL_PIECES = [*"/?#&=.%\\: \té", "..", "%c3", "utm_a", "a", "http:", "https://", "b.test", "data:"]
REFERENCES = st.lists(st.sampled_from(URL_PIECES), max_size=8).map("".join)
HTML_PIECES = [
    *("<a href='", "<img src='", "<img srcset='", "<base href='", "<link rel=canonical href='"),
    *("<meta http-equiv=refresh content='0;", "<meta content name>", "<link rel href>", "'>"),
    *("<title>", "<svg>", "<h1>", "<main>", "<nav>", "<script type>", "<frameset>", "<noscript>"),
    *("<html role=search>", "<body role=navigation>", "<header>", "<picture>", "<source srcset='"),
    *("<form action='", "<input id>", "<button>", "<label for>", "<h4>", "</main>", "<template>"),
    *("<p style='left:-9999px'>", "<p onclick=\"location='", "<a routerlink='", "<div id=root>"),
    *("<link rel=alternate hreflang href='", "<link rel=alternate hreflang=é href='", "mailto:"),
    *("<link rel=stylesheet href='", "<script src='", "<img loading=lazy width=²³ ", "</script>"),
    *("<meta name=robots content='", "<meta charset>", "Ã©a", "404", "Lorem ipsum dolor sit amet"),
    *(
        "<img role width height>",
        "<iframe src>",
        "<base href>",
        "<nav role=main>",
        "\x00",
        *URL_PIECES,
    ),
]


def read(url, markup, headers=()):
    page, content = Page(url, Role.PAGE, 200), Content([])
    body = markup if isinstance(markup, bytes) else markup.encode()
    response = Response(200, CIMultiDictProxy(CIMultiDict(headers)), "text/html", None, body)
    read_serving(page, response)
    html.read_page(page, content, html.parse(response), response)
    return page


@given(BASES, REFERENCES)
def test_a_page_url_is_spelled_one_way(base, reference):
    url = page_url(base, reference)

    assert url is None or page_url(url, url) == url


@given(BASES, REFERENCES)
def test_the_shared_cache_resolves_a_link_as_the_url_standard_does(base, reference):
    expected = {page_url(base, reference)} - {None, base}

    assert set(read(base, f'<a href="{reference}">').links) == expected


@given(BASES, st.lists(st.sampled_from(HTML_PIECES), max_size=30).map("".join))
def test_any_markup_gives_only_clean_urls(base, markup):
    page = read(base, markup)

    for url in [*page.links, *page.images, *page.canonicals]:
        assert page_url(url, url) == url


@given(
    st.lists(
        st.tuples(
            st.from_regex(r"[a-z/][a-z,/_]{0,8}[a-z]", fullmatch=True),
            st.sampled_from([", ", " 1x,", " 400w , ", "\n2x,\n", " ,"]),
        )
    )
)
def test_a_srcset_gives_back_the_urls_it_was_made_of(candidates):
    srcset = "".join(url + ending for url, ending in candidates)

    assert directives.srcset_urls(srcset) == [url for url, _ in candidates]


@given(st.text())
def test_any_retry_after_is_a_wait_of_zero_or_more(header):
    assert retry_after_seconds(header) >= 0


@given(st.lists(st.from_regex(r"[a-z]{1,8}", fullmatch=True), unique=True), st.integers(0, 400))
def test_a_sitemap_cut_off_anywhere_gives_its_whole_entries(names, length):
    urls = [f"http://a.test/{name}" for name in names]
    xml = ("<urlset>" + "".join(f"<url><loc>{url}</loc></url>" for url in urls))[:length]

    assert list(parse_sitemap("http://a.test/s", xml.encode()).pages) == urls[: xml.count("</url>")]


@settings(max_examples=300)
@given(BASES, st.lists(st.sampled_from(HTML_PIECES), max_size=40).map("".join) | st.binary())
def test_every_check_can_judge_any_markup(base, markup):
    page = read(base, markup)

    judgement = Judgement(Crawl(Survey(base, edition=1), [page]))

    assert 0 <= judgement.score <= 100 if page.is_document else judgement.score is None
    assert all(fault.evidence for faults in judgement.faults.values() for fault in faults)


_HEADERS = ["Link", "X-Robots-Tag", "Cache-Control", "ETag", "Content-Type", "Last-Modified"]
_HEADER_PIECES = [
    *'<>;,=:" /',
    "rel",
    "canonical",
    "hreflang",
    "noindex",
    "max-age",
    "9" * 30,
    "\udcff",
]


@given(
    st.dictionaries(
        st.sampled_from(_HEADERS), st.lists(st.sampled_from(_HEADER_PIECES)).map("".join)
    )
)
def test_any_headers_give_a_page_that_can_be_stored(headers):
    assert to_json(read("http://a.test/", "<p>a", headers))


_NAMES = st.sampled_from(
    [
        *(
            "@type",
            "@id",
            "@graph",
            "@context",
            "name",
            "offers",
            "price",
            "priceCurrency",
            "review",
        ),
        *("itemListElement", "position", "item", "mainEntity", "address", "url", "datePublished"),
        *("aggregateRating", "telephone", "streetAddress", "breadcrumb", "priceSpecification"),
    ]
)
_WORDS = st.sampled_from(
    ["Product", "BreadcrumbList", "Review", "Store", "Article", "#a", "GBP", "", "\ud800", "1"]
)
_JSON = st.recursive(
    _WORDS | st.none() | st.booleans() | st.floats() | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_NAMES, inner, max_size=6),
    max_leaves=20,
)


@settings(max_examples=200)
@given(_WORDS, st.dictionaries(_NAMES, _JSON), st.none() | st.integers(0, 200))
def test_any_structured_data_gives_a_page_that_can_be_stored(kind, item, length):
    block = json.dumps({"@context": "https://schema.org", "@type": kind, **item})[:length]

    assert to_json(read("http://a.test/", f"<script type=application/ld+json>{block}</script>£2"))


def test_structured_data_nested_past_all_reason_is_only_invalid():
    page = read("http://a.test/", f"<script type=application/ld+json>{'[' * 100_000}</script>")

    assert "nested too deeply" in page.signs["invalid_data"]


@given(
    st.lists(st.sampled_from(["User-agent", "Disallow", "Allow", *":/*$#\n\r \0é\x0c\u2028"])).map(
        "".join
    )
)
def test_any_robots_txt_names_a_line_of_its_own(text):
    robots = Robots(text)

    assert all((rule or "") in text for rule in robots.rules_against("http://a.test/"))
    assert all(robots.flaws())


@given(st.binary() | st.binary().map(lambda tail: b"\x1f\x8b" + tail))
def test_any_bytes_are_a_sitemap_or_say_why_not(body):
    listing = parse_sitemap("http://a.test/s", body)

    assert listing.is_a_sitemap or listing.flaw


@given(st.lists(st.sampled_from(["http://a.test/", "/b", *',;\t"\n\r #\0é'])).map("".join))
def test_any_list_of_urls_is_read_or_refused(tmp_path, text):
    (tmp_path / "list").write_text(text, "utf-8")

    with suppress(OrbitError):
        assert all(
            url.startswith("http://a.test/")
            for url in read_url_list(tmp_path / "list", "http://a.test/")
        )


@given(st.randoms(use_true_random=True), st.integers(200, 2000))
def test_a_light_edit_is_alike_and_a_half_rewrite_is_not(chance, length):
    def sketch(words):
        return sketch_of(words, b" ".join(words))

    words, others = ([chance.randbytes(4).hex().encode() for _ in range(length)] for _ in "ab")
    texts = {
        "a": words,
        "edited": [*words[:-2], b"end"],
        "half": words[: length // 2] + others[length // 2 :],
    }

    pairs = alike({name: sketch(text) for name, text in texts.items()}, set())

    assert [pair[:2] for pair in pairs] == [("a", "edited")]
