"""Options that several commands share."""

from collections.abc import Callable
from datetime import date
from typing import Any

import click

from memls.disk.folders import absolute
from memls.text.dates import read_date

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _day(context: click.Context, parameter: click.Parameter, value: str | None) -> date | None:
    if value is not None and read_date(value) is None:
        raise click.BadParameter(f"{value!r} is not one certain date; write it as YYYY-MM-DD")
    return None if value is None else read_date(value)


today_option: Decorator = click.option("--today", metavar="DATE", callback=_day, help="Use this date as today.")
store_option: Decorator = click.option("--store", metavar="PATH|NAME", help="The store, where several are in reach.")
format_option: Decorator = click.option(
    "--format", "output", type=click.Choice(["text", "json"]), default="text", help="How to print the result."
)


def working_folder() -> str:
    return absolute(".")
