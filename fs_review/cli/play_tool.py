#!/usr/bin/env python3
"""Call one of the task's tools: ./tool NAME 'JSON', or ./tool NAME with the JSON on stdin."""

import json
import os
import socket
import sys

SOCKET = ".episode"


def main() -> int:
    if len(sys.argv) not in (2, 3):
        print(__doc__, file=sys.stderr)
        return 2
    name, *given = sys.argv[1:]
    piped = b"" if given or sys.stdin.isatty() else sys.stdin.buffer.read()
    arguments = given[0] if given else piped.decode("utf-8-sig", "replace")
    # A socket's whole path may be too long for the system.
    os.chdir(os.path.dirname(os.path.abspath(__file__)))
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(SOCKET)
            connection.sendall(json.dumps([name, arguments]).encode() + b"\n")
            text, is_error = json.loads(connection.makefile("rb").read())
    except (OSError, ValueError):
        print("Error: the episode is over, or `fs-review play` has stopped.", file=sys.stderr)
        return 2
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
    return int(is_error)


if __name__ == "__main__":
    sys.exit(main())
