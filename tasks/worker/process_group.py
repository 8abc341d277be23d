"""A child process that cannot outlive its parent, and neither can anything that it starts."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress

# Leads the process group, and signals all of it when its input ends or falls silent. It needs no
# help from the parent, so it also works when that was killed, stopped or is stuck in a query.
GUARD = 'trap "" INT TERM HUP; while read -r ${2:+-t "$2"}; do :; done; kill -s "$1" 0'


class ProcessGroup:
    def __init__(
        self,
        command: Sequence[str],
        last_signal: signal.Signals,
        timeout: int | None = None,
        pass_fds: Sequence[int] = (),
        env: Mapping[str, str] | None = None,
    ) -> None:
        """The group gets `last_signal` when the parent dies, or sends no heartbeat for `timeout`."""
        guard = ["bash", "-c", GUARD, "guard", last_signal.name.removeprefix("SIG"), str(timeout or "")]
        self._guard = subprocess.Popen(guard, stdin=subprocess.PIPE, bufsize=0, process_group=0)
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, process_group=self._guard.pid, env=env, pass_fds=pass_fds
        )

    def heartbeat(self) -> None:
        assert self._guard.stdin
        with suppress(BrokenPipeError):
            self._guard.stdin.write(b"\n")

    def stop(self, grace: float = 0) -> None:
        """End the whole group, after giving the child `grace` seconds to leave on SIGTERM."""
        if grace:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(grace)
        # The guard is reaped last, so the group's ID cannot have passed to a stranger.
        with suppress(ProcessLookupError, PermissionError):  # Linux and macOS, for a group of zombies.
            os.killpg(self._guard.pid, signal.SIGKILL)
        self.process.wait()
        self._guard.communicate()
