"""Languages, structured data and security."""

from tests.support.cases import (
    NOINDEX,
    canonical,
    file,
    fires,
    hreflang,
    json_ld,
    loading,
    quiet,
    thing,
    web,
)
from tests.support.website import Reply, word_for

PUBLIC = "https://shop.example"

_BOTH = hreflang(en="/x", de="/de")
_IN_A_SITEMAP = (
    '<urlset xmlns:x="http://www.w3.org/1999/xhtml"><url><loc>{origin}/x</loc>'
    '<x:link rel="alternate" hreflang="%s" href="{origin}/de"/></url></urlset>'
)


def translated(de=None, head=_BOTH, **more):
    return web({"/de": {"head": _BOTH, "lang": "lang=de"} if de is None else de}, head=head, **more)


LANGUAGES = [
    fires("hreflang_no_return", translated({}), "/de"),
    quiet("hreflang_no_return", translated()),
    fires("hreflang_invalid_code", web(head=hreflang(en_UK="/x")), "en-UK"),
    fires(
        "hreflang_invalid_code",
        web(headers={"Link": "<{origin}/x>; rel=alternate; hreflang=es-419"}),
        "es-419",
    ),
    fires("hreflang_invalid_code", translated(sitemap=Reply(_IN_A_SITEMAP % "jp")), "jp"),
    fires(
        "hreflang_invalid_code",
        web(head="<link rel=alternate hreflang=en_US href={origin}/x>"),
        "en_US",
    ),
    quiet(
        "hreflang_invalid_code",
        web(head=hreflang(EN_gb="/x", zh_Hant="/x", zh_Hans_TW="/x", X_Default="/x")),
    ),
    fires("hreflang_bad_target", translated(404), "answers 404"),
    fires("hreflang_bad_target", translated("/"), "redirects"),
    fires("hreflang_bad_target", translated({"head": NOINDEX}), "noindex"),
    fires("hreflang_bad_target", translated({"head": canonical("/")}), "canonical"),
    quiet("hreflang_bad_target", translated(403)),
    quiet("hreflang_bad_target", translated("/x", head=hreflang(en="/x", x_default="/de"))),
    fires("hreflang_conflict", translated(sitemap=Reply(_IN_A_SITEMAP % "EN")), "“en”"),
    quiet(
        "hreflang_conflict",
        translated(head=_BOTH + hreflang(x_default="/x"), sitemap=Reply(_IN_A_SITEMAP % "de")),
    ),
    fires("hreflang_relative", web(head="<link rel=alternate hreflang=en href=/x>"), "“/x”"),
    quiet(
        "hreflang_relative",
        web(head="<link rel=alternate hreflang=en type=application/rss+xml href=/feed>"),
    ),
    fires("hreflang_no_self", translated(head=hreflang(de="/de")), "not itself"),
    quiet("hreflang_no_self", translated(head=hreflang(de="/de") + canonical("/de"))),
    fires("hreflang_no_default", web({"/": {"head": _BOTH}, "/de": {}}), "x-default", "/"),
    quiet("hreflang_no_default", translated()),
    fires("lang_attribute", web(lang=""), "no lang"),
    fires("lang_attribute", web(lang="lang=en_GB"), "no language code"),
    fires("lang_attribute", translated(lang="lang=fr"), "hreflang says “en”"),
    quiet("lang_attribute", web(lang="lang=nb-NO", head=hreflang(no="/x"))),
    quiet("lang_attribute", web(lang="lang=es-419")),
]


def marked(*data, **parts):
    return web(head="".join(map(json_ld, data)), **parts)


def invalid(data, says):
    return fires("invalid_structured_data", marked(data), says)


def valid(*data):
    return quiet("invalid_structured_data", marked(*data))


def product(**more):
    return thing("Product", name="Stool", **more)


def crumbs(*items):
    return thing("BreadcrumbList", itemListElement=[thing("ListItem", **item) for item in items])


def shop(**more):
    return thing(
        "Store", name="Alder", address=thing("PostalAddress", streetAddress="1 Mill Lane"), **more
    )


_OFFER = thing("Offer", price="40.00", priceCurrency="GBP")
_RATING = thing("AggregateRating", ratingValue=5, reviewCount=3)
_JOB = thing(
    "JobPosting", title="a", description="b", datePosted="2027-01-01", hiringOrganization="c"
)
_CONTEXT = {"@context": "http://schema.org/"}
STRUCTURED = [
    invalid('{"name": "Stool",}', "not valid JSON"),
    invalid(product(), "offers or review or aggregateRating"),
    invalid(product(offers=[_OFFER, thing("Offer")]), "Offer lacks price"),
    invalid(product(offers=thing("AggregateOffer", lowPrice=1)), "priceCurrency"),
    invalid(product(aggregateRating=thing("AggregateRating", ratingValue=5)), "ratingCount"),
    invalid(product(review=thing("Review", author="Ann")), "reviewRating"),
    invalid(thing("Review", author="Ann", reviewRating={"ratingValue": 4}), "itemReviewed"),
    invalid(crumbs({"position": 1, "name": "Home"}, {"position": 2, "name": "Oak"}), "lacks item"),
    invalid({"@graph": [thing(["Thing", "Restaurant"], name="Alder")]}, "Restaurant lacks address"),
    invalid([{**_CONTEXT, **thing("Event", name="Fair", startDate="2027-05-01")}], "location"),
    invalid(thing("https://schema.org/Recipe", name="Soup", image=""), "Recipe lacks image"),
    invalid(thing("WebPage", mainEntity=thing("VideoObject", name="Tour")), "thumbnailUrl"),
    invalid(_JOB, "jobLocation"),
    valid({**_JOB, "jobLocationType": "TELECOMMUTE"}),
    valid(product(offers=thing("Offer", price=0))),
    valid(product(offers=thing("Offer", priceSpecification=[{"price": 4}]))),
    valid(product(offers={"@id": "#offer"}), {"@id": "#offer", **_OFFER}),
    valid({"@id": "#a", **product()}, {"@id": "#a", **thing("Product", offers=_OFFER)}),
    valid(product(offers={"@id": "https://shop.example/#offer"})),
    valid(
        {
            "@graph": [
                product(review={"@id": "#r"}),
                thing("Review", author="A", reviewRating="5") | {"@id": "#r"},
            ]
        }
    ),
    valid(thing("Review", author="Ann", reviewRating={"ratingValue": 4}, itemReviewed=product())),
    valid(thing("Article", about=product(), mentions=thing("Event"))),
    valid(thing("ItemList", itemListElement=[product()]), thing("FAQPage"), thing("Gizmo")),
    valid(thing("Service", offers=thing("Offer"))),
    valid(
        crumbs(
            {"position": 1, "item": {"@id": "/", "name": "Home"}}, {"position": 2, "name": "Oak"}
        )
    ),
    valid(crumbs({"position": 2, "name": "Oak"}, {"position": 1, "name": "Home", "item": "/"})),
    valid('<!-- {"name": "two\nlines"} -->', "", "/* <![CDATA[ */ {} /* ]]> */"),
    valid(thing("https://example.org/Product"), {"@context": "https://example.org", **product()}),
    valid(
        {"@graph": [thing("Article", publisher={"@id": "#a"}), {"@id": "/x#a", **thing("Store")}]}
    ),
    valid({"@type": "schema:Product", "schema:name": "Stool", "schema:offers": _OFFER}),
    valid(product(Offers=_OFFER), "\ufeff{}"),
    invalid('{"price": NaN}', "bad number"),
    invalid(thing("SoftwareApplication", aggregateRating={"ratingValue": 5}), "ratingCount"),
    invalid(thing("ProductGroup", hasVariant=product(offers=thing("Offer"))), "Offer lacks price"),
    fires("structured_data_mismatch", marked(product(offers=_OFFER), body="Now £35"), "£35"),
    quiet("structured_data_mismatch", marked(product(offers=_OFFER), body="Was £55, now £40")),
    quiet("structured_data_mismatch", marked(product(offers=_OFFER), body="Now $51")),
    fires("self_serving_rating", marked(shop(url="{origin}", aggregateRating=_RATING)), "Alder"),
    quiet(
        "self_serving_rating", marked(shop(url="https://other.example/", aggregateRating=_RATING))
    ),
    fires("structured_data_absent", web(head="<meta property=og:type content=product>"), "og:type"),
    quiet(
        "structured_data_absent",
        web(
            head="<meta property=og:type content=product>",
            body="<p itemtype=https://schema.org/Product>",
        ),
    ),
    fires(
        "dates_disagree",
        marked(thing("Article", datePublished="2026-05-01", dateModified="2025-01-01")),
        "2025-01-01",
    ),
    quiet(
        "dates_disagree",
        marked(
            thing(
                "Article", datePublished="2026-05-02T00:30+02:00", dateModified="2026-05-01T23:00Z"
            )
        ),
    ),
    fires(
        "business_details_differ",
        web(
            {
                path: {"head": json_ld(shop(telephone=f"020 7946 000{path == '/x':d}"))}
                for path in ("/a", "/b", "/x")
            }
        ),
        "7946 0001",
    ),
    quiet(
        "business_details_differ",
        web(
            {"/a": {"head": json_ld(shop(telephone="+44 20 7946 0000"))}},
            head=json_ld(shop(telephone="02079460000")),
        ),
    ),
]

# Put together here, so that no scanner takes this file for a leak.
_TAIL = f"{word_for('a')}K7{word_for('b').upper()}93q{word_for('c')}"
_SAFE = {"Strict-Transport-Security": "max-age=1", "X-Content-Type-Options": "nosniff"}
SECURITY_HEADERS = [*_SAFE, "X-Frame-Options"]
SECURITY = [
    fires("no_https", web(), "plain http", "/", "http://shop.example"),
    quiet("no_https", web()),
    quiet("no_https", web(), PUBLIC),
    quiet("certificate_problem", web(), PUBLIC),
    fires(
        "mixed_content",
        web(body="<iframe src=http://a.example/></iframe>"),
        "a.example",
        origin=PUBLIC,
    ),
    fires(
        "mixed_content",
        web(body="<img srcset='http://a.example/a.png 2x' alt>"),
        "a.png",
        origin=PUBLIC,
    ),
    quiet(
        "mixed_content",
        web(
            body="<a href=http://a.example/>Them</a>"
            "<svg xmlns=http://www.w3.org/2000/svg></svg><script src=//a.example/a.js></script>"
        ),
        PUBLIC,
    ),
    quiet(
        "mixed_content",
        web(
            body="<img src=http://a.example/a.png alt>",
            headers={"Content-Security-Policy": "upgrade-insecure-requests"},
        ),
        PUBLIC,
    ),
    quiet("mixed_content", web(body="<img src=http://a.example/a.png alt>")),
    fires(
        "insecure_form",
        web(body="<form action=http://a.example/send></form>"),
        "/send",
        origin=PUBLIC,
    ),
    quiet("insecure_form", web(body="<form></form><form action=/send></form>"), PUBLIC),
    quiet("insecure_form", web(body="<form><input type=password></form>")),
    fires(
        "link_to_http", web(links=["http://shop.example/"]), "http://shop.example/", origin=PUBLIC
    ),
    quiet("link_to_http", web(links=["http://a.example/"]), PUBLIC),
    fires("exposed_secret", web(head=f"<script>key = 'sk_{'live'}_{_TAIL}'</script>"), "Stripe"),
    fires(
        "exposed_secret",
        loading("script", "/a.js", file("text/javascript", f"k='sk_{'live'}_{_TAIL}'")),
        _TAIL[-4:],
        "/a.js",
    ),
    quiet(
        "exposed_secret",
        web(
            head=f"<script>a = 'pk_live_{_TAIL}'; b = 'AIza{_TAIL}'; "
            f"c = 'sk_{'live'}_{'x' * 30}'</script>"
        ),
    ),
    quiet("exposed_secret", web(body=f"<pre>sk_{'live'}_{_TAIL}</pre>")),
    fires("security_headers", web({"/": {"headers": _SAFE}}), "X-Frame-Options", "/", PUBLIC),
    quiet(
        "security_headers",
        web({"/": {"headers": {**_SAFE, "Content-Security-Policy": "frame-ancestors 'self'"}}}),
        PUBLIC,
    ),
]

CASES = LANGUAGES + STRUCTURED + SECURITY
