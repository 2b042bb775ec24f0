"""Language codes: ISO 639-1, with the countries of ISO 3166-1."""

import re
from functools import cache
from importlib.resources import files

_LANGUAGES = frozenset(
    """aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy
    da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy
    hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li
    ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa
    pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th
    ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu""".split()  # noqa: SIM905
)
# Older and longer codes that Google uses itself.
_SAME_AS = {"iw": "he", "in": "id", "ji": "yi", "fil": "tl", "nb": "no", "nn": "no"}
_SCRIPTS = (
    "han[sti]|latn|cyrl|arab|aran|deva|guru|grek|hebr|jpan|kore|hang|mong|thai|beng|taml|telu|gujr"
    "|knda|mlym|sinh|mymr|khmr|laoo|tibt|geor|armn|ethi|tfng|adlm|cans|hira|kana|bopo|orya|thaa"
)
_HREFLANG = re.compile(rf"([a-z]{{2,3}})(?:-(?:{_SCRIPTS}))?(?:-([a-z]{{2}}))?")
_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8})*")


def language_of(code: str) -> str:
    language = code.lower().partition("-")[0]
    return _SAME_AS.get(language, language)


def is_hreflang_code(code: str) -> bool:
    match = _HREFLANG.fullmatch(code.lower())
    is_known = (
        match and language_of(code) in _LANGUAGES and (not match[2] or match[2] in _countries())
    )
    return bool(is_known) or code.lower() == "x-default"


def is_language_tag(code: str) -> bool:
    """HTML takes any tag of BCP 47, which has thousands of three-letter languages."""
    language = language_of(code)
    return bool(_TAG.fullmatch(code.lower())) and (len(language) == 3 or language in _LANGUAGES)


@cache
def _countries() -> frozenset[str]:
    """The time zone database keeps the list up to date. Kosovo's code is in use, if unofficial."""
    table = (files("tzdata.zoneinfo") / "iso3166.tab").read_text("utf-8")
    return frozenset({"xk", *(line[:2].lower() for line in table.splitlines() if line[:1] != "#")})
