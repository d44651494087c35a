"""Finds rows that translate only part of the message."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from bot.checks.parsed_text import ParsedRow
from bot.checks.size import PADDING
from bot.notes import Note

# The least size of a row, as a share of the expected size.
_MIN_SIZE = 0.5
_MIN_SIZE_IF_FEWER_SENTENCES = 0.75
_MIN_SIZE_IF_BROKEN_OFF = 0.88  # if it lacks the final stop, or is only a part of a peer

# Short messages may rightly lose their stop, or shrink: "See you tomorrow" is "Bis morgen".
_SIZE_THAT_NEEDS_A_STOP = 10 + PADDING
_SIZE_OF_A_SHORT_PHRASE = 20 + PADDING

# For a row to count as a part of a peer:
_MAX_SHARE_OF_PEER = 0.85
_MIN_SIMILARITY_TO_PREFIX = 0.8
_MIN_SIMILARITY_TO_SENTENCES = 0.7
_MIN_LEAD_OVER_FULL_PEER = 0.08
_BIAS_TOWARDS_PEER = 1.1  # in deciding which of the two is nearer to the message's size


def check(row: ParsedRow, peers: Sequence[ParsedRow], size_ratio: float) -> list[Note]:
    """Reports a row that is much too short, or somewhat short and visibly incomplete."""
    if _is_truncated(row, peers, size_ratio):
        return [Note("Part of the message seems to be missing.")]
    return []


def _is_truncated(row: ParsedRow, peers: Sequence[ParsedRow], size_ratio: float) -> bool:
    message = row.message
    has_fewer_sentences = row.sentence_count < message.sentence_count
    if size_ratio < _MIN_SIZE:
        return True
    if has_fewer_sentences and size_ratio < _MIN_SIZE_IF_FEWER_SENTENCES:
        return True
    if row.lacks_final_stop and message.size > _SIZE_THAT_NEEDS_A_STOP:
        return size_ratio < (1 if has_fewer_sentences else _MIN_SIZE_IF_BROKEN_OFF)
    if size_ratio >= _MIN_SIZE_IF_BROKEN_OFF:
        return False
    # Without any final stop, only a peer can show where the row should have ended.
    neither_has_stop = not row.has_final_stop and not message.has_final_stop
    if has_fewer_sentences or (neither_has_stop and message.size > _SIZE_OF_A_SHORT_PHRASE):
        return any(_fits_message_better(peer, row) and _is_part_of(row, peer) for peer in peers)
    return False


def _fits_message_better(peer: ParsedRow, row: ParsedRow) -> bool:
    """Whether the peer is clearly longer than the row, and nearer to the message's outline."""
    message = row.message
    if row.size > _MAX_SHARE_OF_PEER * peer.size:
        return False
    if message.sentence_count > 1 and peer.sentence_count == message.sentence_count:
        return True
    # The peer exceeds the message's size by a smaller factor than the row falls short of it.
    return row.size * peer.size < _BIAS_TOWARDS_PEER * message.size**2


def _is_part_of(row: ParsedRow, peer: ParsedRow) -> bool:
    """Whether the row resembles the start or the end of the peer more than all of it."""
    row_text, peer_text = row.lowercase, peer.lowercase
    to_beat = Indel.normalized_similarity(row_text, peer_text) + _MIN_LEAD_OVER_FULL_PEER

    def resembles(part: str, min_similarity: float) -> bool:
        return Indel.normalized_similarity(row_text, part) > max(min_similarity, to_beat)

    if resembles(peer_text[: len(row_text)], _MIN_SIMILARITY_TO_PREFIX):
        return True
    if row.sentence_count >= row.message.sentence_count or not peer.sentence_breaks:
        return False
    nearest_break = min(peer.sentence_breaks, key=lambda position: abs(position - len(row_text)))
    first_sentences = peer_text[:nearest_break]
    later_sentences = peer_text[peer.sentence_breaks[0] :]
    return any(
        resembles(part, _MIN_SIMILARITY_TO_SENTENCES) for part in (first_sentences, later_sentences)
    )
