"""Cuts text to a bound."""

MARK = "\n[cut]"


def clip(text: str, limit: int) -> str:
    """The mark counts towards the limit."""
    if len(text) <= limit:
        return text
    return text[: max(limit - len(MARK), 0)] + MARK
