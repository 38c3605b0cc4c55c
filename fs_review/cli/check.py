"""`fs-review check`: tie out a real set of statements."""

import argparse
import json
from pathlib import Path

from fs_review.cli.options import Commands
from fs_review.cli.statement_files import FILE_HELP, add_statement_options, read_named_statements
from fs_review.core.errors import InputError


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "check",
        help="tie out a real set of statements",
        epilog="Exits 0 with no findings, 1 with findings, and 2 if the file cannot be read or a"
        " balance sheet in it cannot be balanced.",
    )
    parser.add_argument("file", metavar="FILE", type=Path, help=FILE_HELP)
    more = "the other documents of the same filing, such as its EX-13"
    parser.add_argument("exhibits", metavar="EXHIBIT", type=Path, nargs="*", help=more)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--html", metavar="FILE", type=Path, help="also write a workpaper")
    add_statement_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> int:
    from fs_review.tieout.markup.workpaper import write_workpaper
    from fs_review.tieout.tie_out import tie_out

    report = tie_out(read_named_statements(options.file, options, *options.exhibits))
    if not report.ties:
        why = "".join(f". {item.reason}" for item in report.not_checked[:3] if item.kind is None)
        raise InputError(f"nothing in {options.file} could be checked{why}")
    if options.html:
        write_workpaper(report, options.file, options.html)
    print(json.dumps(report.to_json(), indent=2) if options.json else report.to_text())
    if report.statements.unbalanced and not report.findings:
        raise InputError(f"{options.file}: {report.statements.unbalanced[0]}")
    return 1 if report.findings else 0
