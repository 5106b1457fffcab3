"""Over a size, the answer is 413; over a number that wait, 429."""

from starlette.exceptions import HTTPException

TEXT_BYTES = 1_000_000
UPLOAD_BYTES = 20_000_000
UNPACKED_BYTES = 200_000_000
STRINGS = 10_000  # In a list.
SENTENCE_WORDS = 2_000  # The search's memory grows with a sentence's length.
EXPLAINED_CHARACTERS = 5_000  # Of text that alternatives or reasons are wanted for.
ALTERNATIVES = 10

REQUESTS = 256  # At once, with small bodies.
LARGE_REQUESTS = 8
LARGE_BYTES = 64_000
DOWNLOADS = 16  # Translated files that wait to be fetched.
DOWNLOAD_SECONDS = 600
SENDING_SECONDS = 60  # For a request's body to arrive.


def check_size(size: int, most: int, unit: str) -> None:
    if size > most:
        raise HTTPException(413, f"too large: the limit is {most:,} {unit}")


def check_room(waiting: int, most: int, what: str) -> None:
    if waiting >= most:
        message = f"busy: {most} {what} are waiting; try again shortly"
        raise HTTPException(429, message, {"Retry-After": "1"})
