"""A made-up site of any size, written as files, with a few faults in every hundred pages."""

import random

WORDS = [
    "".join(random.Random(number).choices("etaoinshrdlu", k=3 + number % 6))
    for number in range(2000)
]


def write_site(folder, pages):
    chance = random.Random(pages)
    menu = "".join(f'<a href="/{number}.html">{WORDS[number]}</a>' for number in range(20))
    for number in range(pages):
        children = [child for child in range(number * 8 + 1, number * 8 + 9) if child < pages]
        targets = [*children, *chance.choices(range(pages), k=10)]
        links = "".join(
            f'<a href="/{target}.html">{chance.choice(WORDS)}</a>' for target in targets
        )
        prose = "".join(f"<p>{' '.join(chance.choices(WORDS, k=60))}</p>" for _ in range(8))
        title = " ".join(chance.choices(WORDS, k=5)) if number % 97 else ""
        description = (
            f'<meta name="description" content="About {title}, and more.">' if number % 11 else ""
        )
        broken = f'<a href="/gone-{number}">gone</a>' if number % 200 == 1 else ""
        (folder / f"{number}.html").write_text(
            f"<!doctype html><title>{title}</title>{description}<nav>{menu}</nav>"
            f"<main><h1>{title}</h1>{prose}{links}{broken}</main>"
        )
    (folder / "index.html").write_text((folder / "0.html").read_text())
    folder.chmod(0o755)
