"""How much of a site Orbit fetches. Apart from `sites.py`, so that `orbit audit` loads no store."""

DEFAULT_MAX_PAGES = 100_000
MAX_PAGES = 500_000
DEFAULT_CONCURRENCY = 5
MAX_CONCURRENCY = 64
MIN_RATE = 0.1
MAX_RATE = 1000
