"""Knows a "not found" notice from a page that only speaks of one."""

import re
from collections.abc import Sequence

from orbit.sources.crawl.pages import Pair

_MOST_WORDS_UNDER_A_HEADLINE = 70
_MOST_WORDS_AROUND_A_SENTENCE = 25

_THING = r"(?:page|file|product|item|article|post|content|url|resource|listing|document)"
_IS_GONE = (
    r"(?:(?:was |is |has |could |can )?(?:not|n't|cannot|can't|couldn't|wasn't) (?:be |been )?found"
    r"|(?:does not|doesn't|no longer) exists?|(?:is )?(?:no longer|not) available|is missing)"
)
_SENTENCE = (
    rf"(?:(?:the|this|that|your) )?(?:requested )?{_THING}"
    r"(?: (?:that )?you(?:'re| are| were|'ve| have)? (?:looking for|requested|asked for))?"
    rf" {_IS_GONE}"
    rf"|(?:we )?(?:can't|cannot|couldn't|could not) (?:seem to )?find (?:the|this|that) {_THING}"
    r"|seite (?:wurde |konnte )?(?:leider )?nicht gefunden|seite existiert nicht"
    r"|page (?:est )?(?:introuvable|non trouvée)|page n'existe pas"
    r"|página no (?:encontrada|existe)|página não encontrada|pagina non trovata"
    r"|pagina (?:is )?niet gevonden|nie znaleziono strony|sidan (?:kunde inte hittas|hittades inte)"
    r"|страница не найдена|sayfa bulunamadı"  # noqa: RUF001
    r"|ページが見つかりません\w*|页面(?:未找到|不存在)|找不到[网頁页]\w?|페이지를 찾을 수 없습니다"
)
_FILLER = r"(?:\W|oops|whoops|sorry|error|erreur|fehler|404|410|http)*"
_HEADLINE = re.compile(rf"{_FILLER}(?:{_SENTENCE}|not found|nothing found|404){_FILLER}")
_OPENING = re.compile(rf"(?:^|[.!?:。] ?|sorry,? (?:but )?)({_SENTENCE})")
_TITLE_PARTS = re.compile(r" [|·•–—:»-]+ |\|")
_LONGEST_HEADLINE = 100


def not_found_notice(title: str, headings: Sequence[Pair], text: str) -> str | None:
    """The words by which a short page says that it is not there."""
    words, plain = len(text.split()), _plain(text)
    main_headings = [each.value for each in headings if each.name == "h1" and each.value]
    for headline in [*main_headings[:2], *_TITLE_PARTS.split(title)]:
        if len(headline) > _LONGEST_HEADLINE or not _HEADLINE.fullmatch(_plain(headline)):
            continue
        # An entry that explains the error bears the same headline, and a house may be number 404.
        is_explained = re.search(r"\b(?:status|response) code|\bmeans\b|\bindicates\b", plain)
        is_only_a_number = headline.strip().isdigit() and not re.search(_SENTENCE, plain)
        most = _MOST_WORDS_AROUND_A_SENTENCE // 2 if is_only_a_number else None
        if words <= (most or _MOST_WORDS_UNDER_A_HEADLINE) and not is_explained:
            return headline
    for heading in headings:
        plain = plain.replace(_plain(heading.value), "", 1).strip()
    opening = words <= _MOST_WORDS_AROUND_A_SENTENCE and _OPENING.search(plain)
    return opening[1] if opening and "available" not in opening[1] else None


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
