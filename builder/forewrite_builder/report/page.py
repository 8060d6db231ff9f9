"""Renders the report's figures as one page, which loads nothing and runs no script."""

from collections.abc import Mapping
from typing import Any

import jinja2
from rich.filesize import decimal

from forewrite_builder.report import charts
from forewrite_builder.report.own_stopwords import COMMONEST
from forewrite_builder.wording import amount


def render_page(figures: Mapping[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("forewrite_builder.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        amount=amount, bytes=decimal, number=_number, short=_short, percent=_percent
    )
    environment.globals.update(charts=charts, commonest=COMMONEST)
    return environment.get_template("page.html").render(figures)


def _number(value: float) -> str:
    return f"{value:,.0f}"


def _short(value: float) -> str:
    for limit, unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= 0.9995 * limit:
            return f"{value / limit:.3g}{unit}"
    return f"{value:g}"


def _percent(part: float, whole: float) -> str:
    share = 100 * part / whole if whole else 0
    if 0 < share < 0.1:
        return "<0.1%"
    return f"{share:.1f}%" if 0 < share < 10 or 99 < share < 100 else f"{share:.0f}%"
