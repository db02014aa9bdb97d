"""One confined child, as the grader sees it: requests in, replies out, and its end."""

import os
import pickle
import secrets
import select
import signal
import socket
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec

from betahat.errors import BetahatError
from betahat.grading.sandbox.messages import (
    MOST_REPLY_BYTES,
    READY,
    Answered,
    Finished,
    Lost,
    Request,
    Setup,
    StreamName,
    malformed,
)
from betahat.grading.sandbox.outputs import Outputs, room_in_a_cell
from betahat.grading.sandbox.supervisor import Supervisor
from betahat.grading.sandbox.warm_process import WarmProcess

_DECODER = msgspec.json.Decoder(Answered | Finished)
_CHUNK = 1 << 16
_SECONDS_TO_SEND = 5


class Child:
    """It runs only during a step. In between it is stopped, with all that it has started."""

    def __init__(self, warm: WarmProcess, setup: Setup) -> None:
        self._warm = warm
        self._unread = bytearray()
        self._token = ""
        self.raw_output = Outputs(room_in_a_cell())
        self._open = ExitStack()
        try:
            self._connect(setup)
        except BaseException as error:
            self._open.close()
            if isinstance(error, OSError):
                raise warm.failure() from error
            raise

    def _connect(self, setup: Setup) -> None:
        with ExitStack() as theirs:
            pairs = [socket.socketpair() for _ in range(2)]
            pipes = [os.pipe() for _ in range(3)]
            for mine, other in pairs:
                self._open.enter_context(mine)
                theirs.enter_context(other)
            for reading, writing in pipes:
                self._open.callback(os.close, reading)
                theirs.callback(os.close, writing)
                os.set_blocking(reading, False)
            self._warm.order_child([end.fileno() for _, end in pairs] + [end for _, end in pipes])
        self._lifeline, self._channel = (mine for mine, _ in pairs)
        stdout, stderr, self._probe = (end for end, _ in pipes)
        self._streams: dict[int, StreamName] = {stdout: "stdout", stderr: "stderr"}
        pid, _, scratch = self._lifeline.recv(_CHUNK).partition(b" ")
        if not pid:
            raise ConnectionError
        self._pid = int(pid)
        self._channel.sendall(pickle.dumps(tuple(setup)))
        ready, listeners, _, _ = socket.recv_fds(self._channel, _CHUNK, 1)
        if not ready:
            raise ConnectionError
        if ready != READY:
            raise BetahatError(f"A file could not be put beside the notebook: {ready.decode()}")
        self._channel.settimeout(_SECONDS_TO_SEND)
        given = sum(map(len, setup.files.values()))
        self.supervisor = Supervisor(
            self._pid, Path(os.fsdecode(scratch)), self._warm.megabytes, given, len(setup.files)
        )
        self._events = select.poll()
        for listener in listeners:
            self._open.callback(os.close, listener)
        for each in (self._channel.fileno(), stdout, stderr, *listeners):
            self._events.register(each, select.POLLIN)

    def begin(self, request: Request) -> None:
        """Start a step."""
        self._token = secrets.token_hex(8)
        self.raw_output = Outputs(room_in_a_cell())
        self.probed()
        self.signal_all(signal.SIGCONT)
        try:
            self._channel.sendall(pickle.dumps((self._token, *request)))
        except OSError:
            raise self._death() from None

    def receive(self, until: float) -> Answered | Finished | None:
        """The next reply, or None when the clock gets there first."""
        end = self._unread.find(b"\n")
        while end < 0:
            if (left := until - time.monotonic()) <= 0:
                return None
            searched = len(self._unread)
            for descriptor, event in self._events.poll(1000 * left):
                self._attend(descriptor, event)
            end = self._unread.find(b"\n", searched)
        line, self._unread = self._unread[:end], self._unread[end + 1 :]
        try:
            reply = _DECODER.decode(line)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            raise malformed() from None
        if reply.token != self._token or (isinstance(reply, Finished) and self._unread):
            raise malformed()
        return reply

    def _attend(self, descriptor: int, event: int) -> None:
        if descriptor == self._channel.fileno():
            self._read_channel()
        elif not event & select.POLLIN:
            self._events.unregister(descriptor)
        elif name := self._streams.get(descriptor):
            self.raw_output.write(name, _read(descriptor))
        else:
            self.supervisor.decide(descriptor)

    def _read_channel(self) -> None:
        try:
            data = self._channel.recv(_CHUNK)
        except OSError:
            data = b""
        if not data:
            raise self._death()
        self._unread += data
        if len(self._unread) > MOST_REPLY_BYTES:
            raise malformed()

    def _death(self) -> Exception:
        # Children die with the warm process, and that must not cost a student a mark.
        with suppress(OSError):
            self._lifeline.sendall(b"?")
            if self._lifeline.recv(1):
                return Lost("KernelDied", "it ended Python itself")
        self.signal_all(signal.SIGKILL)
        return self._warm.failure()

    def probed(self) -> str:
        """What the child has said of its progress since this was last asked."""
        return _read(self._probe)

    def signal(self, number: int) -> None:
        """Signal the child. Its id stays its own until the lifeline is closed."""
        with suppress(ProcessLookupError):
            os.kill(self._pid, number)

    def signal_all(self, number: int) -> None:
        """Signal the child and all that it has started."""
        with suppress(ProcessLookupError):
            os.killpg(self._pid, number)

    def close(self) -> None:
        """Have the warm process end it and remove its folder."""
        # Closing alone would not show while a forked process holds a copy of the socket.
        with suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_RDWR)
        self._open.close()


def _read(pipe: int) -> str:
    try:
        return os.read(pipe, _CHUNK).decode(errors="replace")
    except BlockingIOError:
        return ""
