"""The live ray budget: fewer rays of the schedule while the viewport falls behind."""

LEAST_SHARE = 0.02


def paced_share(share: float, tick_seconds: float, frames_per_second: float) -> float:
    """The share of the schedule's rays for the next tick, after one that took this long."""
    spare = 1 / frames_per_second / max(tick_seconds, 1e-6)
    if 1 <= spare < 1.25:
        return share
    # Down fast and up slowly, so that it settles instead of swinging.
    return min(max(share * min(max(0.95 * spare, 0.5), 1.08), LEAST_SHARE), 1.0)
