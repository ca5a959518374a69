"""What the work says of itself while it runs. It goes to the logger `calverify`, and the command line shows it."""

import logging

LOGGER = logging.getLogger("calverify")
STAGE = logging.DEBUG  # the level of a stage of a search; a timeout lists those that were begun


def begin(stage: str) -> None:
    """Such as "trying simple points"."""
    LOGGER.log(STAGE, stage)


def report_interim(found: object) -> None:
    """What a job has found so far, which its caller keeps if the job then times out."""
    LOGGER.log(STAGE, "", extra={"interim": found})
