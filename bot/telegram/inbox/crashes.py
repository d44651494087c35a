"""Finds the update that crashes the process, without holding up or blaming the others.

A run can't tell how the last one died: a kill for lack of memory looks like an operator's. So it
experiments. Each death counts against one of the resumed updates that were running, and an update
with more crashes to its name starts later. If the process then dies before any has started, the
cause is outside and all counts are reset. An update is given up only if the process lives for as
long as it is held back, and dies once more when it runs alone.
"""

from bot.telegram.store.updates import UnfinishedUpdate

# By the number of crashes that count against an update: the first and last second in which it may
# start. Updates start one after another, so that a crash points to the latest.
START_PERIODS = {0: (0, 1.5), 1: (2, 2.5), 2: (3, 3.5), 3: (8, 8)}
RUN_ALONE_AFTER_CRASHES = 3
GIVE_UP_AFTER_CRASHES = 4


def count_crash(updates: list[UnfinishedUpdate]) -> None:
    """Counts the last run's death against one update, or resets the counts if none was running."""
    running = [update for update in updates if update.started]
    if not running:
        for update in updates:
            update.crashes = 0
        return
    # The latest to start is the likeliest cause. But it gets a third crash only when the others
    # have two each, so that kills from outside don't pile up on the update that they delay.
    suspect = min(running, key=lambda update: (max(update.crashes, 1), -update.started))
    suspect.crashes += 1


def start_delays(updates: list[UnfinishedUpdate]) -> dict[int, float]:
    """Returns the seconds after which each update may start, by its id."""
    if not any(update.started for update in updates):  # there is no sign of repeated crashes
        return {update.id: 0 for update in updates}
    delays = {}
    # Those that started just before the death go last, so that the others can finish first.
    for place, update in enumerate(sorted(updates, key=lambda update: update.started)):
        first, last = START_PERIODS.get(update.crashes, (0, 0))
        delays[update.id] = first + (last - first) * place / len(updates)
    return delays
