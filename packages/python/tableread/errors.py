"""The errors that the package raises."""


class KitError(Exception):
    """The kit would not start, could not be reached, or refused a request."""


class ToolError(Exception):
    """The kit played the body of a wrapped tool, and the script has it fail with this text."""
