"""The words of posts in the index, which holds only what each post said at the bookmark.

Everyone who knows of a post reads the same text, so its words are filed once, for anyone.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from uuid import UUID

from rolls.history.index import postings
from rolls.history.index.terms import term, words_in
from rolls.history.models import Bookmark
from rolls.models import Entry, EntryText

# Thousands of words begin with one or two given letters, so such a start is a term of its own.
_SHORT = 2


def posts_saying(word: str) -> postings.Span:
    """Returns the terms that find posts with a word that starts with `word`."""
    if len(word) <= _SHORT:
        return postings.exactly(term("start", word), is_for_anyone=True)
    return postings.starting(term("text", word), is_for_anyone=True)


class PostWords:
    """How these posts' words changed between two positions of the log. It is read with no lock."""

    def __init__(self, post_ids: Collection[UUID], start: int, end: int) -> None:
        self._texts = EntryText.objects.filter(post__in=post_ids)
        versions = self._texts.values_list("post__position", "entry__position", "text")
        before, after = {}, {}
        for position, written_at, text in versions.order_by("entry__position"):
            if written_at <= start:
                before[position] = text
            if written_at <= end:
                after[position] = text
        self._before, self._after = _bits_by_block(before.items()), _bits_by_block(after.items())

    def write(self, campaign_id: UUID) -> None:
        """Stores the changes, except for posts withdrawn meanwhile.

        The caller holds the bookmark.
        """
        standing = postings.bits_of(self._texts.values_list("post__position", flat=True))
        for block, terms in self._after.items():
            kept = standing >> block * postings.BLOCK
            said = {key: bits & kept for key, bits in terms.items() if bits & kept}
            postings.flip(campaign_id, block, said, cleared=self._before[block])


def erase_words(post: Entry) -> None:
    """Erases a post's words, and holds the bookmark so that nobody files the post meanwhile."""
    filed, _ = Bookmark.objects.select_for_update().get_or_create(campaign_id=post.campaign_id)
    versions = EntryText.objects.filter(post=post, entry__position__lte=filed.position)
    last = versions.order_by("-entry__position").values_list("post__position", "text")[:1]
    for block, terms in _bits_by_block(last).items():
        postings.flip(post.campaign_id, block, {}, cleared=terms)


def _bits_by_block(texts: Iterable[tuple[int, str]]) -> dict[int, dict[bytes, int]]:
    blocks: dict[int, dict[bytes, int]] = defaultdict(lambda: defaultdict(int))
    for position, text in texts:
        block, place = divmod(position, postings.BLOCK)
        bits, bit = blocks[block], 1 << place
        for each in _terms_in(text):
            bits[postings.key_of(postings.ANYONE, each)] |= bit
    return blocks


def _terms_in(text: str) -> list[str]:
    words = set(words_in(text))
    starts = {word[:length] for word in words for length in range(1, _SHORT + 1)}
    return [
        *(term("start", start) for start in starts),
        *(term("text", word) for word in words if len(word) > _SHORT),
    ]
