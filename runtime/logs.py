"""One log format for every process."""

import logging


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # Libraries stay at WARNING: at INFO, some log whole URLs, which may hold secrets.
    for package in ("cli", "web", "tasks", "runtime", "media"):
        logging.getLogger(package).setLevel(logging.INFO)
    # Huey would repeat what the failure policy logs, without the video's ID.
    logging.getLogger("huey").setLevel(logging.CRITICAL)
    logging.getLogger("huey.consumer").setLevel(logging.ERROR)
    logging.getLogger("huey.consumer.Scheduler").setLevel(logging.CRITICAL)  # It repeats every outage.
