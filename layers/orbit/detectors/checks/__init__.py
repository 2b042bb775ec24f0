"""The site checks. docs/checks.md is generated from them."""

from orbit.detectors.check import Check
from orbit.detectors.checks import (
    accessibility,
    canonicals,
    content,
    hreflang,
    images,
    links,
    noindex,
    obstacles,
    redirects,
    robots,
    scripts,
    security,
    sitemaps,
    snippets,
    speed,
    statuses,
    structure,
    structured,
    template,
)

TOPICS = {
    topic: [
        check for module in modules for check in vars(module).values() if isinstance(check, Check)
    ]
    for topic, modules in {
        "Status and redirects": (statuses, redirects, obstacles),
        "Indexing": (noindex, robots, sitemaps, canonicals),
        "Titles and content": (snippets, content),
        "Links": (links, structure),
        "Images": (images,),
        "Languages": (hreflang,),
        "Structured data": (structured,),
        "Template and access": (template, accessibility),
        "Security": (security,),
        "Speed and scripts": (speed, scripts),
    }.items()
}
CHECKS = {check.id: check for checks in TOPICS.values() for check in checks}
