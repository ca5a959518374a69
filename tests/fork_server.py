"""Workers forked from a process that has done their imports, which take most of the time of a short command."""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from importlib import import_module

import psutil

from verify.engine.serving import serve
from verify.engine.worker import environment

PRELOADED = (
    *("verify.engine.decide", "verify.engine.whole_theorems", "verify.engine.random_test"),
    *("verify.explain.certificates", "verify.papers.run.running", "scipy.optimize", "matplotlib.figure"),
)


class Forked:
    """As much of a Popen as a worker uses."""

    def __init__(self, pid, stdin, stdout):
        self.pid, self.stdin, self.stdout, self._process = pid, stdin, stdout, psutil.Process(pid)

    def poll(self):
        return None if self._process.is_running() else 0

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            self._process.kill()

    def wait(self):
        self._process.wait()


class ForkServer:
    def __init__(self):
        self._line, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen([sys.executable, "-P", __file__], stdin=theirs, env=environment())

    def fork(self):
        (inbox, stdin), (stdout, outbox) = os.pipe(), os.pipe()
        ours, theirs = socket.socketpair()  # a line for each worker, since threads start them side by side
        with ours, theirs, ours.makefile("rw") as line:
            socket.send_fds(self._line, [b"!"], [inbox, outbox, 2, theirs.fileno()])
            for descriptor in (inbox, outbox):
                os.close(descriptor)
            theirs.close()
            print(json.dumps(environment()), file=line, flush=True)
            return Forked(int(line.readline()), os.fdopen(stdin, "wb"), os.fdopen(stdout, "rb"))

    def close(self):
        self._line.close()
        self._process.wait()


def reap(*_):
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def become_a_worker(*descriptors):
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for standard, descriptor in enumerate(descriptors[:3]):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    with socket.socket(fileno=descriptors[3]) as own, own.makefile("rw") as line:
        os.environ.clear()
        os.environ.update(json.loads(line.readline()))
        print(os.getpid(), file=line, flush=True)
    serve()


def main():
    for name in PRELOADED:
        import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, reap)
    line = socket.socket(fileno=0)
    while descriptors := socket.recv_fds(line, 1, 4)[1]:
        if not os.fork():
            become_a_worker(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    main()
