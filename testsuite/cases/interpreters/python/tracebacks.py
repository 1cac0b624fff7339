# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs real code, and at many points makes a system call and notes Python's own view of the stack.

Usage: tracebacks.py SCALE. It writes ./expected, in the form of python3_print_backtrace().
"""
import asyncio
import contextlib
import difflib
import doctest
import itertools
import os
import signal
import sys
import threading

MARK = os.dup2(os.open(os.devnull, os.O_RDONLY), 99)
SCALE = int(sys.argv[1])
numbers = itertools.count(1)
events = itertools.count()
points = []


def point(*_):
    number, frame, frames = next(numbers), sys._getframe(), []
    while frame:
        # This is the line of the call below, which releases the GIL.
        frames.append((frame.f_code, frame.f_lineno if frames else frame.f_lineno + 3))
        frame = frame.f_back
    points.append((number, frames))
    os.lseek(MARK, number, os.SEEK_SET)


def at_some_events(*_):
    if next(events) % PERIOD == 0:
        point()


def at_alarm(*_):
    """It sets the next alarm itself, or on a slow machine nothing else would get to run."""
    point()
    if next(alarms, None):
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.004)


def library():
    """Imports, which run frozen and top-level code, and the doctests of a module."""
    import fractions
    import statistics
    assert statistics.mean(map(fractions.Fraction, range(9))) == 4
    assert not doctest.testmod(difflib).failed


def generator(depth):
    point()
    if depth:
        yield from generator(depth - 1)
    try:
        yield sorted([1, 2], key=lambda x: point() or x)
    finally:
        point()


async def task(depth):
    point()
    await asyncio.sleep(0)
    if depth:
        await task(depth - 1)
    point()


async def tasks():
    await asyncio.gather(*map(task, range(8)))


class Größe:
    def __init__(self):
        point()

    def __del__(self):
        point()

    @property
    def 大小(self):
        return [point() for _ in "ab"]


def generators():
    list(generator(6))
    unfinished = generator(3)
    next(unfinished)
    unfinished.close()
    # 3.9 unlinks the outer frames while it passes an exception through `yield from`.
    interrupted = generator(0 if sys.version_info[:2] == (3, 9) else 3)
    next(interrupted)
    with contextlib.suppress(KeyError):
        interrupted.throw(KeyError)


def threads():
    workers = [threading.Thread(target=generators) for _ in range(6)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def temporary_code():
    """Each function is freed before the next, which tends to get the same addresses."""
    for i in range(300 * SCALE):
        # In turn, only the name, the file or the line differs from the last.
        name, file, gap = f"f{(i + 2) // 3:05}", f"<{(i + 1) // 3:05}>", "\n" * (1 + i // 3 % 2)
        scope = {"point": point}
        exec(compile(f"def {name}():{gap} point()", file, "exec"), scope)
        scope.pop(name)()
        number, frames = points[-1]
        frames[1] = (describe(frames[1][0]), frames[1][1])
        del frames


def odd_names():
    class Text(str):
        pass

    for file in Text("subclass.py"), "/tmp/\U0001f600.py", "not-utf8-\udcff.py":
        exec(compile("point()", "", "exec").replace(co_filename=file))
    exec(compile("\n" * 70000 + "x = 1\n" * 3000 + "point()", "long.py", "exec"))


def describe(code):
    if isinstance(code, str):
        return code
    return f"{getattr(code, 'co_qualname', code.co_name)} at {code.co_filename}"


PERIOD = max(37 // SCALE, 1)
sys.setprofile(at_some_events)
library()
sys.setprofile(None)

# The rest runs without a profiler, so that the interpreter specialises and inlines calls.
alarms = itertools.repeat(True, 200 * SCALE)
signal.signal(signal.SIGVTALRM, at_alarm)
at_alarm()
library()
alarms = iter(())
signal.setitimer(signal.ITIMER_VIRTUAL, 0)
for _ in range(SCALE):
    for _ in range(40):
        Größe().大小
    generators()
    asyncio.run(tasks())
    threads()
temporary_code()
odd_names()

with open("expected", "w", encoding="utf-8", errors="surrogateescape") as output:
    for number, frames in points:
        lines = [f"#{i}    {describe(code)}{f':{line}' if line else ''}|"
                 for i, (code, line) in enumerate(frames)]
        print(number, "".join(lines), file=output)
