"""Spreadsheets of services."""

import io

import openpyxl

from search.directory.importing import apply_import, propose
from search.directory.planning import plan_import


def load(content):
    """Imports as the command does, and gives the plan."""
    plan = plan_import(io.BytesIO(content if isinstance(content, bytes) else content.encode()))
    plan.raise_if_invalid()
    apply_import(propose(plan, "services.csv"))
    return plan


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()
