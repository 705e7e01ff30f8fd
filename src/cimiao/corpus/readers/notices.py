"""Tell the user how files were read, without saying the same of each of ten thousand files."""

_given: set[str] = set()


def notify(name: str, message: str, topic: str | None = None) -> None:
    """Log `message` for the first file that it, or another message on the same `topic`, applies to."""
    if (topic or message) not in _given:
        import logging

        _given.add(topic or message)
        logging.getLogger("cimiao").info("%s: %s", name, message)
