"""What one request to the page may cost."""

from ludometry.core.limits import Limit

BODY_BYTES = Limit("bytes in a request", 4_000_000)
SECONDS = Limit("seconds of work for a request", 20)
MEGABYTES = Limit("megabytes of memory for a request", 1_500)
WAITING = Limit("requests waiting for their turn", 100)
