"""The threads on which a run calls its Python agents, so that it can leave a hung call behind."""

import atexit
import ctypes
import threading
import time

from ._native import Inbox

_serving: dict[threading.Thread, Inbox] = {}


def start(inbox: Inbox) -> None:
    stop_abandoned()
    thread = threading.Thread(target=_serve, args=(inbox,), name="cardlab agent", daemon=True)
    _serving[thread] = inbox
    thread.start()


def _serve(inbox: Inbox) -> None:
    # The call is made from here, since Python may end a daemon thread at any point as it exits,
    # and native frames on the stack would then abort the process.
    try:
        while call := inbox.take():
            try:
                inbox.answer(call[0](*call[1:]))
            except BaseException as error:  # noqa: BLE001, as the run raises it again
                inbox.fail(error)
    finally:
        _serving.pop(threading.current_thread(), None)


def stop_abandoned() -> None:
    """Raises SystemExit in each call that nobody waits for, as soon as it runs Python code."""
    for thread, inbox in _serving.copy().items():
        if inbox.is_abandoned and thread.is_alive():
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))


@atexit.register
def _let_threads_end() -> None:
    """One that is on its way out may still be in native code."""
    stop_abandoned()
    deadline = time.monotonic() + 0.5
    for thread in filter(threading.Thread.is_alive, _serving.copy()):
        thread.join(deadline - time.monotonic())
