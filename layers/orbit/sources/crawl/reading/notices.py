"""Knows a "not found" notice from a page that only speaks of one."""

import re
from collections.abc import Sequence

from orbit.sources.crawl.pages import Pair

_MOST_WORDS = 70
_MOST_WORDS_AROUND_A_SENTENCE = 50
_MOST_WORDS_OF_NO_ACCOUNT = 8
_LONGEST_HEADLINE = 100

_PAGE = r"(?:page|url|address|link)"
_THING = rf"(?:{_PAGE}|file|product|item|article|post|category|content|resource|listing|document)"
_WANTED = (
    r" (?:that )?you(?:'re| are| were|'ve| have)? "
    r"(?:looking for|requested|asked for|tried to \w+|trying to \w+|wanted|followed)"
)
_IS_GONE = (
    r"(?:(?:was|is|has|could|can)? ?(?:not|n't) (?:be |been )?found|(?:cannot|can't) be found"
    r"|(?:does not|doesn't|no longer) (?:seem to |appear to )?exists?"
    r"|(?:is not|isn't|is no longer) (?:here|available)|(?:is|has gone) missing"
    r"|(?:(?:might|may) have|has|was) (?:been )?(?:moved|removed|deleted))"
)
_CANNOT_FIND = r"(?:can't|cannot|couldn't|could not|unable to) (?:seem to )?(?:find|locate)"
_IN_OTHER_LANGUAGES = (
    r"seite (?:wurde |konnte )?(?:leider )?nicht gefunden(?: werden)?"
    r"|seite existiert (?:leider )?nicht"
    r"|page (?:est )?(?:introuvable|non trouvée)|page n'existe (?:pas|plus)"
    r"|página no (?:encontrada|existe)|página não (?:foi )?encontrada|pagina non trovata"
    r"|pagina (?:is )?niet gevonden|nie znaleziono strony|sidan (?:kunde inte hittas|hittades inte)"
    r"|страница не найдена|sayfa bulunamadı"  # noqa: RUF001
    r"|ページ[がは]見つかりません\w*|页面(?:未找到|不存在)|找不到[网頁页]\w?"
    r"|페이지를 찾을 수 없습니다"
)
# It speaks of the very page that was asked for.
_SENTENCE = re.compile(
    rf"(?:(?:this|that) {_PAGE}|(?:the|this|that) {_THING}{_WANTED}|requested {_THING}(?: /\S*)?)"
    rf" {_IS_GONE}|{_CANNOT_FIND} (?:(?:the|this|that) (?:requested )?{_PAGE}|what{_WANTED})"
    rf"|nothing was found at this location|{_IN_OTHER_LANGUAGES}"
)
_FILLER = (
    r"(?:\W|oops|whoops|uh.oh|hm+|sorry|we|error|erreur|fehler|404|410|http|die|la|the|this|that)*"
)
_HEADLINE = re.compile(
    rf"{_FILLER}(?:{_THING} {_IS_GONE}|no such {_THING}|(?:\w+ )?not found"
    rf"|nothing (?:found|here)|404|{_SENTENCE.pattern}){_FILLER}"
)
_CONSOLES = re.compile(
    r"sorry|looking for|home ?page|go (?:back|home)|back to|return to|search|moved|removed|mistyped"
    r"|(?:the|your) (?:url|address|link)|exist|no longer"
)
_EXPLAINS = re.compile(
    r"\bthis (?:error|message|status)|(?:error|code|404|message) (?:means|indicates|appears|occurs)"
    r"|\bif you (?:see|get)|\bwhen (?:a|the|you)\b|\bhow to\b"
)
_PARTS = re.compile(r" [|·•–—:»-]+ |\||(?<=!) ")


def not_found_notice(title: str, headings: Sequence[Pair], text: str) -> str | None:
    """The words by which a short page says that it is not there."""
    rest, words = _plain(text), len(text.split())
    if words > _MOST_WORDS or _EXPLAINS.search(rest):
        return None
    sentence = _SENTENCE.search(rest)
    is_quoted = sentence and re.match(r"[?”\"]", rest[sentence.end() :])
    shown = [each.value for each in headings if each.name in ("h1", "h2") and each.value][:3]
    for heading in shown:
        rest = rest.replace(_plain(heading), "", 1)
    agrees = sentence or _CONSOLES.search(rest) or "page not found" in _plain(" ".join(shown))
    # A page with a heading of its own may bear a number such as 404 in its title.
    is_slight = len(rest.split()) <= _MOST_WORDS_OF_NO_ACCOUNT
    for line in (*shown, title, text):
        if _is_headline(line) and (agrees or (is_slight and (line != title or not shown))):
            return line
    is_said = sentence and not is_quoted and words <= _MOST_WORDS_AROUND_A_SENTENCE
    return sentence[0] if sentence and is_said else None


def _is_headline(line: str) -> bool:
    parts = _PARTS.split(_plain(line)) if len(line) <= _LONGEST_HEADLINE else [""]
    return any(_HEADLINE.fullmatch(part) for part in (parts[0], parts[-1]))


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
