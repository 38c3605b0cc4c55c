"""How many workers run at once, which bounds their memory together."""

import os
import sys
import threading

_MOST_RUNNING = 32
# Each worker holds a copy of the database, so fewer run at once on a large one.
_MOST_RUNNING_LARGE = 4
_MOST_INTERPRETERS = 24
_MOST_VARIABLE_READERS = 8


class Gates:
    def __init__(self) -> None:
        self.renew()
        if sys.platform != "win32":
            # A child forked while a worker starts would hold its pipes open. The threads that hold
            # slots do not exist in a child, so it gets new ones.
            os.register_at_fork(
                before=lambda: self.starting.acquire(),
                after_in_parent=lambda: self.starting.release(),
                after_in_child=self.renew,
            )

    def renew(self) -> None:
        self.starting = threading.Lock()
        self.slots = threading.BoundedSemaphore(_MOST_RUNNING)
        self.large_slots = threading.BoundedSemaphore(_MOST_RUNNING_LARGE)
        self.python_slots = threading.BoundedSemaphore(_MOST_INTERPRETERS)
        # A submission may name a variable, and must not wait for other episodes' code.
        self.variable_slots = threading.BoundedSemaphore(_MOST_VARIABLE_READERS)


GATES = Gates()
