"""Cuts text to a bound."""

MARK = "\n[cut]"
CHARS_PER_TOKEN = 4


def clip(text: str, limit: int) -> str:
    """The mark counts towards the limit."""
    if len(text) <= limit:
        return text
    return text[: max(limit - len(MARK), 0)] + MARK


def clip_tokens(text: str, limit: int) -> str:
    return clip(text, limit * CHARS_PER_TOKEN)


def clip_lines(text: str, limit: int) -> str:
    lines = text.split("\n")
    return text if len(lines) <= limit else "\n".join(lines[:limit]) + MARK
