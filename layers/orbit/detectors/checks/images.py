"""The images that pages show."""

from collections.abc import Iterator

from orbit.board.faults import Fault, Severity
from orbit.core.words import counted, file_size, quoted, some_of
from orbit.detectors.causes import Cause
from orbit.detectors.check import About, check, page_check, seen
from orbit.detectors.targets import dead_journeys, live_files, target_fault
from orbit.sources.crawl.crawl import Crawl
from orbit.sources.crawl.pages import Page
from orbit.sources.crawl.signs import Sign

HEAVY_BYTES = 500 * 1024
_OLD_FORMATS = ("image/bmp", "image/x-ms-bmp", "image/tiff")


@check(
    about=About.TARGET,
    severity=Severity.WARNING,
    titles=("1 image does not load", "{n} images do not load"),
    why="Visitors see a hole in the page, and image search has nothing to list.",
    plan=("Put each file back, or correct or remove its address on the pages that show it.",),
)
def broken_image(crawl: Crawl) -> Iterator[Fault]:
    return (target_fault(crawl, journey) for journey in dead_journeys(crawl, crawl.shown_on))


@page_check(
    severity=Severity.OPPORTUNITY,
    titles=("1 page has images without alt text", "{n} pages have images without alt text"),
    why="Screen readers and image search cannot tell what these images show.",
    plan=(
        "Describe each image in its `alt` attribute.",
        'Mark an image that is only decoration with `alt=""`.',
    ),
)
def missing_alt(page: Page) -> str | None:
    if not page.images_without_alt:
        return None
    sources = [quoted(source) for source in dict.fromkeys(page.images_without_alt)]
    return f"No alt attribute on {counted(len(sources), 'image')}: {some_of(sources)}."


@page_check(
    severity=Severity.INFO,
    cause=Cause.IMAGES,
    titles=("1 page has alt text that does not help", "{n} pages have alt text that does not help"),
    why="A file name describes nothing, and a screen reader cannot skim a very long text.",
    plan=("Replace each poor alt text with a short description of the image.",),
)
def poor_alt(page: Page) -> str | None:
    return seen(page, Sign.POOR_ALT, "An alt text is a file name, or very long: {}.")


@check(
    about=About.TARGET,
    severity=Severity.OPPORTUNITY,
    cause=Cause.IMAGES,
    titles=("1 image is heavier than it need be", "{n} images are heavier than they need be"),
    why="Heavy images are the usual reason for a slow page on a phone.",
    plan=("Save each heavy image as WebP or AVIF at the size shown, and offer sizes by `srcset`.",),
)
def image_heavy(crawl: Crawl) -> Iterator[Fault]:
    fixed = dict.fromkeys(url for page in crawl.documents for url in page.fixed_images)
    for journey, image in live_files(crawl, fixed):
        is_heavy = image.size_bytes > HEAVY_BYTES and image.media_type.startswith("image/")
        if is_heavy or image.media_type in _OLD_FORMATS:
            yield target_fault(
                crawl, journey, f"is {file_size(image.size_bytes)} of {image.media_type}"
            )


@page_check(
    severity=Severity.INFO,
    cause=Cause.IMAGES,
    titles=(
        "1 page has images without a width and height",
        "{n} pages have images without a width and height",
    ),
    why="The browser cannot keep their place, so the page jumps as they load.",
    unknown="A style sheet may size them, which Orbit does not read.",
    plan=("Give each `<img>` a `width` and a `height`.",),
)
def image_no_dimensions(page: Page) -> str | None:
    return seen(page, Sign.UNSIZED_IMAGE, "No width and height on {}.", if_listable=True)


@page_check(
    severity=Severity.OPPORTUNITY,
    cause=Cause.IMAGES,
    titles=("1 page loads its lead image lazily", "{n} pages load their lead image lazily"),
    why="The browser holds back the very image that visitors see first.",
    plan=('Remove `loading="lazy"` from the first large image of each page.',),
)
def image_loading(page: Page) -> str | None:
    sentence = 'The wide image at its top, {}, has loading="lazy".'
    return seen(page, Sign.LAZY_LEAD_IMAGE, sentence, if_listable=True)


@page_check(
    severity=Severity.WARNING,
    cause=Cause.IMAGES,
    titles=("1 page has a picture that never shows", "{n} pages have pictures that never show"),
    why="A `<picture>` only chooses the file for its `<img>`. Without one, nothing shows.",
    plan=("Put an `<img>` with a `src` and an `alt` last in each `<picture>`.",),
)
def picture_without_img(page: Page) -> str | None:
    return seen(page, Sign.EMPTY_PICTURE, "The <picture> of {} has no <img>.")
