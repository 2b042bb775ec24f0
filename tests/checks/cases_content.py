"""Titles, text, links, images and the template."""

from tests.support.cases import NOINDEX, canonical, file, fires, hreflang, loading, meta, quiet, web
from tests.support.website import Reply, prose

PUBLIC = "https://shop.example"

_LONG = prose("long", 400)
_EDITED = _LONG.replace(_LONG.split()[100], "oak").replace(_LONG.split()[300], "ash")
_CHINESE = "".join(chr(0x4E00 + number * 37 % 3000) for number in range(600))
_FRAMED = {f"/{n}": {"body": f"<div>{_LONG}</div>", "text": prose(n, 15)} for n in "abcdefghix"}
_SPAM = '<div style="position:absolute; left: -9999px"><a href="https://a.example/">{}</a></div>'


def twins(**parts):
    return web({"/x": parts, "/y": parts})


def chain(length):
    pages = {f"/{'abcdefg'[n]}": {"links": [f"/{'abcdefgh'[n + 1]}"]} for n in range(length)}
    pages[f"/{'abcdefg'[length - 1]}"] = {}
    return web(pages, unlinked=" ".join([*pages][1:]))


def crowd(x, **parts):
    """Fifteen pages that all link to one another, and /x."""
    others = [f"/{name}" for name in "abcdefghijklmno"]
    return web({"/x": x, **{path: {"links": others, **parts} for path in others}})


def variants(spelling, **parts):
    return web({spelling.format(letter): parts for letter in "abcdefghijklmnopqrstuv"})


SNIPPETS = [
    fires("missing_title", web(title=""), "no <title>"),
    quiet("missing_title", web(title="", head=NOINDEX)),
    fires("duplicate_title", twins(title="Oak and ash"), "Oak and ash", "/x /y"),
    quiet("duplicate_title", twins(title="Oak and ash", head=canonical("/x"))),
    fires(
        "duplicate_title",
        web({"/x": {"title": "Rugs"}, "/x.html": {"title": "Rugs"}}),
        "Rugs",
        "/x /x.html",
    ),
    fires(
        "duplicate_title",
        web({"/y": {"title": "Rugs"}}, title="Rugs", body="<a href=/y rel=next>Next</a>"),
        "Rugs",
        "/x /y",
    ),
    *(
        quiet(
            "duplicate_title",
            web(
                {
                    "/x": {},
                    first: {"title": "News", "body": f"<a href={second}>2</a>"},
                    second: {"title": "News"},
                }
            ),
        )
        for first, second in [
            ("/news/", "/news/p/2/"),
            ("/news/1/", "/news/2/"),
            ("/news.html", "/news-2.html"),
            ("/news/index.html", "/news/index2.html"),
            ("/news?p=1", "/news?p=2"),
        ]
    ),
    fires("multiple_titles", web(head="<title>Another</title>"), "Another"),
    quiet("multiple_titles", web(body="<svg><title>Icon</title></svg>")),
    fires("title_length", web(title="Wide WOODEN WARDROBES " * 3), "cut off"),
    fires("title_length", web(title="椅子" * 20), "40 characters"),
    fires("title_length", web(title="Home"), "only"),
    quiet("title_length", web(title="little lilies, " * 5)),
    quiet("title_length", web(title="椅子の手入れ")),
    fires("missing_description", web(description=""), "description"),
    quiet(
        "missing_description", web(description="", head=meta("DESCRIPTION", "About the chairs."))
    ),
    fires("duplicate_description", twins(description="We make chairs."), "We make", "/x /y"),
    quiet("duplicate_description", twins(description="")),
    fires("multiple_descriptions", web(head=meta("description", "Another.")), "Another"),
    quiet("multiple_descriptions", web(head='<meta property="og:description" content="Another.">')),
    fires("description_length", web(description=prose("d", 40)), "cut off"),
    fires("description_length", web(description="Chairs."), "only"),
    quiet("description_length", web(description=prose("d", 19))),
    fires("missing_h1", web(h1=""), "no <h1>"),
    fires("missing_h1", web(h1="<a href=/ title=Home>&#8203;<style>a{}</style></a>"), "no <h1>"),
    quiet("missing_h1", web(h1="<svg aria-label=Alder></svg>")),
    fires("heading_order", web(body="<h3>Oak</h3>"), "<h3> “Oak” after an <h1>"),
    quiet(
        "heading_order",
        web(body="<h2>Oak</h2><h3>Ash</h3><h2>Elm</h2><footer><h5>Us</h5></footer>"),
    ),
]

CONTENT = [
    fires("duplicate_content", twins(text=_LONG), "same as", "/x /y"),
    fires(
        "duplicate_content",
        web({"/x": {"text": _LONG, "body": "<aside>Oak</aside>"}, "/y": {"text": _LONG}}),
        "same as",
        "/x /y",
    ),
    quiet("duplicate_content", web({"/x": {"text": _LONG}, "/x?page=2": {"text": _LONG}})),
    quiet("duplicate_content", twins(text=_LONG, head=hreflang(en_GB="/x", en_US="/y"))),
    quiet("duplicate_content", twins(h1="", text="")),
    quiet(
        "duplicate_content",
        web({p: {"body": f"<main>Offers</main><main>{prose(p)}</main>"} for p in ("/x", "/y")}),
    ),
    quiet("duplicate_content", twins(h1="Page not found", text="")),
    fires("near_duplicate_content", web({"/y": {"text": _EDITED}}, text=_LONG), "wording", "/x /y"),
    fires(
        "near_duplicate_content",
        web({"/y": {"text": _CHINESE[:-9]}}, text=_CHINESE),
        "wording",
        "/x /y",
    ),
    quiet(
        "near_duplicate_content", web({"/y": {"text": _LONG[:1600] + prose("y", 200)}}, text=_LONG)
    ),
    quiet("near_duplicate_content", twins(text=_LONG)),
    quiet("near_duplicate_content", web(_FRAMED)),
    fires("thin_content", web(text="Chairs are for sitting."), "5 words"),
    quiet("thin_content", web(text=_CHINESE[:60])),
    quiet("thin_content", web({"/contact-us/": {"text": "Call."}, "/login": {"text": "Hello."}})),
    quiet("thin_content", web(text="Our range:", links=["/", "/?a", "/?b"])),
    quiet("thin_content", web(text="News:", body="<h2><a href=/>Our first post</a></h2>")),
    quiet("thin_content", web(h1="Get in touch", text="Ring us.")),
    quiet("thin_content", web(body="<main><template id=B:0></template>Loading</main>")),
    quiet("thin_content", web(text="Watch.", body="<video src=data:,></video>")),
    fires("placeholder_text", web(body="<p>Lorem ipsum dolor sit amet, consectetur.</p>"), "Lorem"),
    fires("placeholder_text", web(title="%%title%% | Alder Yard"), "%%title%%"),
    fires("placeholder_text", web(title="undefined | Alder Yard"), "undefined"),
    quiet("placeholder_text", web(body="<pre>Lorem ipsum dolor sit amet</pre>")),
    quiet("placeholder_text", web(body="<p>It begins “Lorem ipsum dolor sit amet”.</p>")),
    quiet("placeholder_text", web(title="Undefined behaviour in C")),
    fires("garbled_text", web(body="<p>Our cafÃ© is open.</p>"), "cafÃ©"),
    fires("garbled_text", web(title="Itâ€™s open all day"), "Itâ€™s"),
    fires("garbled_text", web(body="<p>Gr\ufffd\ufffde</p>"), "\ufffd"),
    fires("garbled_text", web(body=f"<p>{'Привет'.encode().decode('cp1252')}</p>"), "Ð"),
    quiet(
        "garbled_text", web(body="<p>SÃO PAULO, AMANHÃ… MAÇÃ—fruta, Âge, “Île” à côté — 5 €</p>")
    ),
    quiet("garbled_text", web(body="<p>Wrongly decoded: <code>cafÃ©</code></p>")),
    quiet("garbled_text", web({"/x": file("text/html", "<h1>Größe</h1>".encode("cp1252"))})),
    fires("hidden_text", web(body=f'<p style="text-indent:-9999px">{prose("h")}</p>'), "60 words"),
    quiet("hidden_text", web(body=f'<div style="display:none" role=tabpanel>{prose("h")}</div>')),
    quiet("hidden_text", web(body='<a style="left:-9999px" href=#top>Skip to the content</a>')),
    fires("hacked_content", web(body=_SPAM.format("buy cheap viagra")), "viagra"),
    quiet("hacked_content", web(body=_SPAM.format("our specialist"))),
    quiet("hacked_content", web(title="Casino reviews", body=_SPAM.format("Grand casino"))),
    quiet("hacked_content", web(body='<a href="https://a.example/">The casino next door</a>')),
]

LINKS = [
    quiet("broken_external_link", web(links=["https://gone.example/"])),
    fires("broken_resource", loading("link", "/a.css", 404), "Loaded by", "/a.css"),
    fires("broken_resource", loading("script", "/a.js", 410), "410", "/a.js"),
    quiet(
        "broken_resource",
        web(
            head="<link rel=preload as=style href=/a.css><script nomodule src=/b.js>"
            "</script><script type=text/template src=/c></script>"
        ),
    ),
    fires("broken_fragment", web(links=["/#prices"]), "/#prices"),
    fires("broken_fragment", web(links=["#prices"]), "/x#prices"),
    quiet(
        "broken_fragment",
        web(
            links=[
                "#",
                "#TOP",
                "#/route",
                "#!a",
                "/#:~:text=a",
                "#caf%C3%A9",
                "#old",
                "#0",
                "#a%3Ab%3Dc",
            ],
            body="<p id=café><a name=old></a>",
        ),
    ),
    quiet("broken_fragment", web(body="<a href=#menu data-toggle=modal>Open the menu</a>")),
    quiet("broken_fragment", web({"/a.pdf": file("application/pdf")}, links=["/a.pdf#intro"])),
    fires("malformed_link", web(links=["http://[", "https://a b/"]), "http://["),
    quiet("malformed_link", web(links=["sms:123", "https://{{ host }}/", "/100%"])),
    fires(
        "link_to_localhost", web(links=["http://localhost:3000/a"]), "localhost:3000", origin=PUBLIC
    ),
    quiet("link_to_localhost", web(links=["http://localhost:3000/a"])),
    quiet(
        "link_to_localhost", web(body="<a href=http://localhost:8000/>localhost:8000</a>"), PUBLIC
    ),
    fires(
        "uncrawlable_link",
        web(body="<div onclick=\"location.href='/range'\">Range</div>"),
        "/range",
    ),
    fires("uncrawlable_link", web(body="<a routerlink=/range>Range</a>"), "/range"),
    quiet(
        "uncrawlable_link",
        web(body="<div onclick=\"location.href='/'\">Home</div><a onclick=open()>Menu</a>"),
    ),
    fires("weak_anchor_text", web({"/y": {}}, body="<a href=/y>Click here</a>"), "Click here"),
    fires("weak_anchor_text", web({"/y": {}}, body="<a href=/y><i></i></a>"), "no text"),
    quiet("weak_anchor_text", web({"/y": {}}, body="<a href=/y>Oak</a><a href=/y>Read more</a>")),
    quiet("weak_anchor_text", web({"/y": {}}, body="<a href=/y aria-label=Oak></a>")),
    quiet("weak_anchor_text", web({"/y": {}}, body="<a href=/y><img src=data:, alt=Oak></a>")),
    fires("internal_nofollow", web(body="<a href=/ rel=nofollow>Our home</a>"), "nofollow"),
    quiet(
        "internal_nofollow",
        web(
            {"/login": {}},
            body="<a href=/login rel=nofollow>Sign in</a>"
            "<a href=https://a.example/ rel=nofollow>Them</a>",
        ),
    ),
    fires("bad_contact_link", web(links=["mailto:info.example.com"]), "mailto:"),
    fires("bad_contact_link", web(links=["tel:"]), "tel:"),
    quiet(
        "bad_contact_link",
        web(
            links=[
                "mailto:?subject=Look",
                "mailto:a%40b.example",
                "tel:+44 (0)20-7946",
                "tel:1-800-CHAIRS",
            ]
        ),
    ),
    fires("messy_url", web({"/our%20range": {}}), "space", "/our%20range"),
    fires("messy_url", web({"/a//b": {}}), "doubled", "/a//b"),
    quiet("messy_url", web({"/Our_Range?q=a%20b": {}})),
]

STRUCTURE = [
    fires("orphan_page", web(unlinked="/x", sitemap="/x"), "no other page links"),
    quiet("orphan_page", web(sitemap="/x")),
    fires("dead_end_page", web(menu=""), "no link"),
    quiet("dead_end_page", web(menu="", head=NOINDEX)),
    fires("deep_page", chain(5), "5 clicks", "/e"),
    quiet("deep_page", chain(4)),
    fires("few_inlinks", crowd({}), "Only"),
    quiet("few_inlinks", crowd({}, menu="<a href=/>Home page</a><a href=/x>The range</a>")),
    fires(
        "pagination_unlinked", web({"/x?page=2": {}}, head="<link rel=next href=?page=2>"), "page=2"
    ),
    quiet(
        "pagination_unlinked",
        web({"/x?page=2": {}}, head="<link rel=next href=?page=2>", links=["?page=2"]),
    ),
    fires("parameter_sprawl", variants("/x?sort={}", title="All chairs"), "22 variants"),
    quiet("parameter_sprawl", variants("/x?item={}")),
    quiet("parameter_sprawl", variants("/x?sort={}", title="All chairs", head=canonical("/x"))),
]

_WIDE = "<img src=data:, alt=Yard width=1200 height=600 loading=lazy>"
_HEAVY = file("image/jpeg", b"x" * 600_000)
IMAGES = [
    fires("broken_image", loading("img", "/a.png", 404), "Shown on", "/a.png"),
    quiet("broken_image", loading("img", "/a.png", 403)),
    fires("missing_alt", web(body="<img src=data:,>"), "No alt"),
    quiet("missing_alt", web(body="<img src=data:, alt>")),
    fires("poor_alt", web(body="<img src=data:, alt=IMG_2041.JPG>"), "IMG_2041"),
    quiet("poor_alt", web(body="<img src=data:, alt='The logo of Node.js'>")),
    fires("image_heavy", loading("img", "/a.jpg", _HEAVY), "586 KB", "/a.jpg"),
    fires("image_heavy", loading("img", "/a.bmp", file("image/bmp")), "image/bmp", "/a.bmp"),
    quiet(
        "image_heavy", web({"/a.jpg": _HEAVY}, body="<img src=data:, srcset='/a.jpg 3000w' alt>")
    ),
    fires("image_no_dimensions", web(body="<img src=/a.png alt width=9>"), "/a.png"),
    quiet(
        "image_no_dimensions",
        web(body="<img src=/a.png alt style='aspect-ratio:1'><img src=/a.svg alt>"),
    ),
    fires("image_loading", web(text=_WIDE, body=prose("after")), "lazy"),
    quiet("image_loading", web(body=_WIDE)),
    fires(
        "picture_without_img", web(body="<picture><source srcset=data:,a></picture>"), "no <img>"
    ),
    quiet("picture_without_img", web(body="<picture><source srcset=data:,a><img alt></picture>")),
]

_TAG = "<script async src='https://www.googletagmanager.com/gtag/js?id=G-1'></script>"
TEMPLATE = [
    fires("viewport_missing", web(viewport=""), "viewport"),
    quiet("viewport_missing", web(viewport=meta("Viewport", "initial-scale=1"))),
    fires("mobile_usability", web(viewport=meta("viewport", "user-scalable=no")), "user-scalable"),
    fires("mobile_usability", web(viewport=meta("viewport", "width=1024")), "1024"),
    quiet(
        "mobile_usability", web(viewport=meta("viewport", "width=device-width, maximum-scale=10"))
    ),
    fires("charset_missing", web(headers={"Content-Type": "text/html"}), "charset"),
    quiet(
        "charset_missing", web(headers={"Content-Type": "text/html"}, head="<meta charset=utf-8>")
    ),
    fires("open_graph_incomplete", web(head="<meta property=og:title content=Oak>"), "og:image"),
    quiet(
        "open_graph_incomplete",
        web(
            head="<meta property=og:title content=Oak>"
            "<meta name=image property=og:image content=/a.png>"
        ),
    ),
    fires("favicon_missing", web({"/": {"icon": ""}}), "favicon.ico", "/"),
    fires(
        "favicon_missing",
        web({"/": {"icon": "<link rel='shortcut icon' href=/a.png>"}}),
        "a.png",
        "/",
    ),
    quiet(
        "favicon_missing",
        web({"/": {"icon": ""}, "/favicon.ico": file("image/x-icon")}, unlinked="/favicon.ico"),
    ),
    fires("analytics_missing", crowd({}, head=_TAG), "Google's tag", "/ /x"),
    quiet("analytics_missing", web(head=_TAG)),
    fires("accessibility_basics", web(body="<input name=q>"), "<input"),
    fires("accessibility_basics", web(body="<button><i></i></button>"), "<button"),
    quiet(
        "accessibility_basics",
        web(
            body="<label for=q>Find</label><input id=q><label>Name <input></label>"
            "<input type=hidden><button aria-label=Go></button><p hidden><input></p>"
        ),
    ),
]

_CODE = b"let a = 1;" * 2000
_BLOCKING = "<script src=/a.js></script><script src=/b.js></script><script src=/c.js {}></script>"
_SHELL = (
    "<title>App</title><header><h1>Alder</h1></header><div id=root></div>"
    "<script src=/a.js></script>"
)
SPEED = [
    quiet("poor_web_vitals", web()),
    quiet("slow_response", web()),
    fires(
        "no_compression",
        loading("script", "/a.js", file("text/javascript", _CODE)),
        "20 KB",
        "/a.js",
    ),
    quiet("no_compression", loading("script", "/a.js", file("text/javascript", b"let a;"))),
    fires(
        "weak_caching",
        loading("img", "/a.png", file("image/png", Cache_Control="no-store")),
        "no-store",
        "/a.png",
    ),
    quiet(
        "weak_caching",
        loading("img", "/a.png", file("image/png", Cache_Control="max-age=0", ETag='"a"')),
    ),
    fires("heavy_page", web(body="<b>word</b>" * 11_000), "elements"),
    quiet("heavy_page", web(body="<b>word</b>" * 3000)),
    fires("render_blocking", web(head=_BLOCKING.format("")), "a.js"),
    quiet("render_blocking", web(head=_BLOCKING.format("defer"))),
    fires("js_only_content", web({"/x": Reply(_SHELL)}), "1 word of main text"),
    quiet("js_only_content", web(text="Short.", head="<script>start()</script>")),
    quiet("js_only_content", web({"/x": Reply(f"<title>Empty</title>{_TAG}")})),
    *(
        fires(
            "js_only_content", web({"/x": Reply(f"{body}<script src=/a.js></script>")}), "scripts"
        )
        for body in [
            "<header><a href=/>Alder Yard</a></header><div id=content></div>",
            "<div id=app>You need to enable JavaScript to run this app.</div>",
            "<div id=root><img src=data:, alt=''></div>",
        ]
    ),
    quiet(
        "js_only_content", web(text=prose("a", 20), body="<div id=app></div><script>a()</script>")
    ),
    quiet(
        "js_only_content",
        web({"/x": file("application/xhtml+xml", f"<script src='/a.js'/><p>{_LONG}</p>")}),
    ),
    quiet("js_changes_signals", web()),
    quiet("script_errors", web()),
]

CASES = SNIPPETS + CONTENT + LINKS + STRUCTURE + IMAGES + TEMPLATE + SPEED
