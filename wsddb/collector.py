"""Python's garbage collector, in the processes that are wsddb's own."""

import gc


def collect_rarely() -> None:
    """The collector would otherwise walk every row many times over."""
    gc.set_threshold(1_000_000, 20, 50)
