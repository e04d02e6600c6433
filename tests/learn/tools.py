import functools

import playout

SMALL = "gops:cards=4"


@functools.cache
def small_model():
    return playout.train(SMALL, 3000, seed=1, threads=1)


class Stop(BaseException):
    pass


def stop_after(calls):
    """A `progress` that ends the run, as Ctrl-C would."""
    seen = []

    def progress(*_):
        seen.append(None)
        if len(seen) == calls:
            raise Stop

    return progress
