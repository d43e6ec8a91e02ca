"""The calls of performers in `api`."""

from .authoring import add_stream, show_expression, streams

__all__ = ["add_stream", "show_expression", "streams"]
