# SPDX-License-Identifier: GPL-2.0-or-later
"""Spends 60%, 30% and 10% of its time under three functions. It runs until it is ended."""
import os
import random


def numbers():
    yield from range(8)


def work():
    """It enters and leaves the loop often, so that samples meet every state of that."""
    sorted(map(lambda x: -x, numbers()), key=lambda x: str(x))


def sixty():
    work()


def thirty():
    work()


def ten():
    work()


# In a fixed order, the calls could keep time with the samples.
calls = [sixty] * 600 + [thirty] * 300 + [ten] * 100
random.shuffle(calls)
# The first calls are slow, and would all count for one share.
for call in calls[:100]:
    call()
os.getppid()
while True:
    for call in calls:
        call()
