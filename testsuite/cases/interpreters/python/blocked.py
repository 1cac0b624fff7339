# SPDX-License-Identifier: GPL-2.0-or-later
"""Two threads that wait, one of them deep in recursion."""
import threading
import time


def descend(depth):
    if depth:
        descend(depth - 1)
    open("ready", "w").close()
    time.sleep(600)


def wait():
    time.sleep(600)


threading.Thread(target=wait).start()
descend(100)
