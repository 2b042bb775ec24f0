"""Keys that give their holder an account. A vendor's public browser keys are not among them."""

import re
from collections.abc import Iterator

from orbit.sources.crawl.reading.document import Document
from orbit.sources.crawl.signs import Sign

_FEWEST_KINDS_OF_CHARACTER = 12
# Each has a mark to look for first, which is far quicker than its pattern.
_SECRETS = [
    (name, mark, re.compile(pattern))
    for name, mark, pattern in (
        ("a Stripe secret key", b"k_live_", rb"\b[sr]k_live_([0-9A-Za-z]{24,})"),
        ("a GitHub token", b"ghp_", rb"\bghp_([0-9A-Za-z]{36})\b"),
        ("a Slack token", b"xoxb-", rb"\bxoxb-\d{10,}-\d{10,}-([0-9A-Za-z]{24,})"),
        ("an Anthropic key", b"sk-ant-api", rb"\bsk-ant-api\d\d-([\w-]{80,})"),
        ("an OpenAI key", b"sk-proj-", rb"\bsk-proj-([\w-]{80,})"),
        (
            "an AWS secret key",
            b"AKIA",
            rb"""(?i)secret_?(?:access_?)?key["']?\s*[:=]\s*["']([0-9a-z/+]{40})["']""",
        ),
        (
            "a private key",
            b"PRIVATE KEY-----",
            rb"-----BEGIN [A-Z ]{0,10}PRIVATE KEY-----(?:\s|\\[nr]){1,20}([0-9A-Za-z/+]{60,})",
        ),
    )
]


def secrets_in(source: bytes) -> Iterator[str]:
    """Name each, with just enough of its end to find it by."""
    for name, mark, pattern in _SECRETS:
        for secret in pattern.findall(source) if mark in source else ():
            is_made_up = re.search(rb"(?i)example|xxxx|123456|abcdef", secret)
            if len(set(secret)) >= _FEWEST_KINDS_OF_CHARACTER and not is_made_up:
                yield f"{name} with “{secret[-4:].decode()}” in it"


def read_secrets(document: Document) -> None:
    if any(secrets_in(document.response.body)):
        # Documentation shows keys that only look real.
        tree = document.tree.clone()
        tree.strip_tags(["pre", "code"])
        for secret in secrets_in((tree.html or "").encode()):
            document.note(Sign.SECRET, secret)
