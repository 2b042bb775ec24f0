"""The things that reading a page can notice. Checks decide where one of them is a fault."""

from enum import StrEnum, auto


class Sign(StrEnum):
    # How it is served
    UNCOMPRESSED = auto()
    UNCACHED = auto()
    NO_CHARSET = auto()
    HTML_AS_FILE = auto()
    UNSENT_SECURITY_HEADER = auto()

    # The head
    SEVERAL_TITLES = auto()
    SEVERAL_DESCRIPTIONS = auto()
    CLASHING_RULES = auto()
    NOFOLLOW = auto()
    NO_SNIPPET = auto()
    RELATIVE_CANONICAL = auto()
    UNUSABLE_CANONICAL = auto()
    RELATIVE_HREFLANG = auto()
    HEAD_TAG_IN_BODY = auto()
    NO_LANGUAGE = auto()
    NO_VIEWPORT = auto()
    RIGID_VIEWPORT = auto()
    UNSET_OPEN_GRAPH = auto()
    SENDS_ON = auto()

    # Links
    MALFORMED_LINK = auto()
    LOCAL_LINK = auto()
    SCRIPTED_LINK = auto()
    VAGUE_LINK = auto()
    NOFOLLOW_LINK = auto()
    BAD_CONTACT_LINK = auto()
    UNLINKED_NEXT_PAGE = auto()

    # What it loads, and its forms
    POOR_ALT = auto()
    UNSIZED_IMAGE = auto()
    LAZY_LEAD_IMAGE = auto()
    EMPTY_PICTURE = auto()
    INSECURE_RESOURCE = auto()
    BLOCKING_SCRIPTS = auto()
    ANALYTICS = auto()
    INSECURE_FORM = auto()
    UNNAMED_CONTROL = auto()

    # Text
    SKIPPED_HEADING = auto()
    NOTHING_HERE = auto()
    MORE_THAN_TEXT = auto()
    NO_MAIN_LANDMARK = auto()
    PLACEHOLDER = auto()
    GARBLED = auto()
    OFF_SCREEN_TEXT = auto()
    HIDDEN_SPAM = auto()
    SECRET = auto()
    MANY_ELEMENTS = auto()

    # Structured data
    INVALID_DATA = auto()
    OFFER = auto()
    UNSHOWN_PRICE = auto()
    UNMARKED_PRODUCT = auto()
    OWN_RATING = auto()
    CLASHING_DATES = auto()
    BUSINESS = auto()
    TELEPHONE = auto()

    # After its scripts have run
    RENDERED = auto()
    SCRIPTED_CONTENT = auto()
    SCRIPTED_SIGNAL = auto()
    SCRIPT_ERROR = auto()
