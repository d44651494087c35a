"""Runs the checks that judge a row's size and outline with the help of its peers.

A row's peers are the other rows that look like complete translations. They are never counted as
votes: one complete row exposes any number of truncated ones.
"""

from collections.abc import Callable, Sequence
from statistics import median

from bot.checks import language, loops
from bot.checks.parsed_text import Check, ParsedMessage, ParsedRow
from bot.notes import Note

# Limits on a peer's size, relative to the message's.
_MIN_PEER_SIZE = 0.7
_MAX_PEER_SIZE = 1.5

# Takes a row, its peers, and the row's size divided by the size expected of it.
PeerCheck = Callable[[ParsedRow, Sequence[ParsedRow], float], list[Note]]


def against_peers(*peer_checks: PeerCheck) -> Check:
    """Makes a check that reports only the first of the `peer_checks` to find an error in a row.

    One defect often fails several of them: a truncated row also lacks line breaks.
    """

    def check_row(row: ParsedRow, complete_rows: Sequence[ParsedRow]) -> list[Note]:
        if loops.has_loop(row):
            return []  # The loop is reported already, and explains the row's size.
        peers = [other for other in complete_rows if other is not row]
        size_ratio = row.size / _expected_size(row.message, peers)
        for peer_check in peer_checks:
            if notes := peer_check(row, peers, size_ratio):
                return notes
        return []

    def check(message: ParsedMessage, rows: Sequence[ParsedRow]) -> list[list[Note]]:
        complete_rows = [
            row
            for row, language_errors in zip(rows, language.check(message, rows), strict=True)
            if not language_errors and _looks_complete(row)
        ]
        return [check_row(row, complete_rows) for row in rows]

    return check


def _looks_complete(row: ParsedRow) -> bool:
    return (
        row.line_count == row.message.line_count
        and not row.lacks_final_stop
        and _MIN_PEER_SIZE < row.size / row.message.size < _MAX_PEER_SIZE
        and not loops.has_loop(row)
    )


def _expected_size(message: ParsedMessage, peers: Sequence[ParsedRow]) -> float:
    """Returns a weighted geometric mean of the message's size and the peers' median size.

    Peers show how long this message becomes in the target language, but they may all be wrong.
    """
    # If the message has several sentences, a peer with only one may have lost the others.
    min_sentences = min(message.sentence_count, 2)
    sizes = [peer.size for peer in peers if peer.sentence_count >= min_sentences]
    if not sizes:
        return message.size
    return float(message.size ** (1 / 3) * median(sizes) ** (2 / 3))
