"""Finds texts that are nearly alike, without comparing all pairs.

A text's sketch is the smallest hashes of its three-word runs. The share that two sketches have in
common estimates the share of runs that the texts do.
"""

from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse
from struct import pack, unpack
from zlib import crc32

SKETCH_LENGTH = 64
NEARLY_ALIKE = 0.8
"""A share of runs. A changed word spoils three, so this is about 96% of the words."""

_FEWEST_HASHES = 24
_BANDS = 6
_COMPARED_IN_A_BAND = 3
# Past this, whole sentences are as telling, and far fewer to hash.
_MOST_WORDS_IN_RUNS = 3000
# A run on this many pages, and this share of them, belongs to the site's template.
_TEMPLATE_PAGES = 8
_TEMPLATE_SHARE = 0.05


def sketch_of(words: Sequence[bytes], text: bytes) -> str:
    sentences = text.split(b". ") if len(words) > _MOST_WORDS_IN_RUNS else []
    if len(sentences) > SKETCH_LENGTH:
        hashes = list(map(crc32, sentences))
    else:
        hashes = list(map(crc32, words[2:], map(crc32, words[1:], map(crc32, words))))
    # Hashes spread evenly, so the smallest lie below this, and the rest need no sorting.
    bound = 2**32 * 2 * SKETCH_LENGTH // (len(hashes) or 1)
    smallest = sorted({each for each in hashes if each < bound})[:SKETCH_LENGTH]
    return b64encode(pack(f"<{len(smallest)}I", *smallest)).decode()


def alike(sketches: Mapping[str, str], framed: set[str]) -> Iterator[tuple[str, str, float]]:
    """Pairs of names whose texts are nearly alike, with the share that they have in common.

    `framed` names the texts that may still hold their site's menus, which must not count.
    """
    template = _template([sketches[name] for name in framed])

    def hashes_of(name: str) -> Sequence[int]:
        hashes = _unpacked(sketches[name])
        return [*filterfalse(template.__contains__, hashes)] if name in framed else hashes

    bands: defaultdict[int, list[str]] = defaultdict(list)
    for name in sketches:
        if len(hashes := hashes_of(name)) < _FEWEST_HASHES:
            continue
        its_bands = [bands[key] for key in _band_keys(hashes)]
        for other in dict.fromkeys(other for band in its_bands for other in band):
            if (share := _share(hashes, hashes_of(other))) >= NEARLY_ALIKE:
                yield other, name, share
        for band in its_bands:
            band += [name] if len(band) < _COMPARED_IN_A_BAND else []


def _unpacked(sketch: str) -> tuple[int, ...]:
    packed = b64decode(sketch)
    return unpack(f"<{len(packed) // 4}I", packed)


def _template(sketches: Sequence[str]) -> set[int]:
    sample = sketches[:: len(sketches) // 2000 + 1]
    counts = Counter(each for sketch in sample for each in _unpacked(sketch))
    often = max(_TEMPLATE_PAGES, _TEMPLATE_SHARE * len(sample))
    return {each for each, count in counts.items() if count >= often}


def _band_keys(hashes: Sequence[int]) -> Iterator[int]:
    """The two smallest hashes of each remainder. Texts that are alike agree on some of these."""
    bands: list[list[int]] = [[] for _ in range(_BANDS)]
    for each in hashes:
        bands[each % _BANDS].append(each)
    return (band[0] << 32 | band[1] for band in bands if len(band) > 1)


def _share(ours: Sequence[int], theirs: Sequence[int]) -> float:
    # Above the lower of two full sketches' last hashes, one of them says nothing.
    ends = [each[-1] for each in (ours, theirs)]
    one, other = ({each for each in hashes if each <= min(ends)} for hashes in (ours, theirs))
    return len(one & other) / len(one | other)
