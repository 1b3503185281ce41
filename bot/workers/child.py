"""A worker process: `python -m bot.workers.child MODULE FUNCTION` calls it once per request.

Requests and answers are pickles, each behind its length. The worker ends when its input does,
so it never outlives the bot.
"""

import contextlib
import importlib
import os
import pickle
import signal
import struct
import sys
import traceback
from typing import BinaryIO

from engine.errors import Refusal

LENGTH = struct.Struct("!Q")


class WorkerError(Exception):
    """A worker crashed, hung, or met a bug."""


def frame(value: object) -> bytes:
    payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(payload)) + payload


def _serve(module_name: str, function_name: str, requests: BinaryIO, answers: BinaryIO) -> None:
    def answer(value: object) -> None:
        answers.write(frame(value))
        answers.flush()

    module = importlib.import_module(module_name)
    answer(b"")
    while header := requests.read(LENGTH.size):
        arguments = pickle.loads(requests.read(*LENGTH.unpack(header)))
        try:
            result = getattr(module, function_name)(*arguments)
        except Refusal as refusal:
            result = refusal
        except Exception:
            result = WorkerError(traceback.format_exc())
        answer(result)


if __name__ == "__main__":
    # Under its real name, so that the bot can unpickle a WorkerError.
    from bot.workers.child import _serve as serve

    # A stop signal may reach the whole process group; the bot still needs its pictures then.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(int(sys.argv[3]))
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not land in an answer
    with contextlib.suppress(BrokenPipeError), pipe:
        serve(sys.argv[1], sys.argv[2], sys.stdin.buffer, pipe)
