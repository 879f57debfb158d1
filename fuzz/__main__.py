"""The command line of scripts/fuzz."""

import argparse
import sys

from fuzz import check, differential, mutate, shrink


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in {
        "run": differential,
        "check": check,
        "shrink": shrink,
        "mutate": mutate,
    }.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_options(command)
        command.set_defaults(main=module.main)
    options = parser.parse_args()
    return 0 if options.main(options) else 1


sys.exit(main())
