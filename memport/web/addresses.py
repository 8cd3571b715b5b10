"""Every address of the app starts with the gate's secret path, as those from `url_for` do."""

from flask import request


def here() -> str:
    """Return the address of the page that is asked for, without its query."""
    return request.script_root + request.path


def part_of(address: str) -> str:
    """Return the name of the part of the app that an address is in."""
    return address.removeprefix(request.script_root).split("/")[1]
