import pytest


@pytest.fixture
def card(clock, orbit, site):
    """A board with one card: /a has no title."""
    site.home("/a", "/b", "/c")
    site.page("/a", title="")
    site.page("/b")
    site.page("/c")
    orbit.add(site)
    assert orbit.run().endswith(" checks run. Cards: 1 new, 0 refreshed, 0 left, 0 returned.")
    return orbit.card("missing_title")
