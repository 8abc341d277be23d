import socket
import time


def wait_for(condition, timeout=60, what=None):
    """Poll until the condition gives something true, and return that."""
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < timeout, f"Gave up after {timeout} s waiting for {what or condition}"
        time.sleep(0.05 if waited < 2 else 0.1)  # Polling takes the cores from what it waits for.
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
