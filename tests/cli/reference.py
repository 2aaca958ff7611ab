"""Prints docs/cli.md from the commands' own help."""

import typer

from kg_coref.cli import app

HEAD = """# Command line

Exit status 0 is success, 1 means that some input failed, and 2 wrong usage. Results go to standard output, and
progress and messages to standard error. `make reference` writes this page.
"""


def _sections(command, parent):
    for name, child in command.commands.items():
        context = typer.Context(child, parent, name, terminal_width=110)
        if hasattr(child, "commands"):
            yield from _sections(child, context)
        else:
            yield f"## {context.command_path}\n\n```text\n{child.get_help(context)}\n```\n"


def reference():
    command = typer.main.get_command(app)
    return "\n".join([HEAD, *_sections(command, typer.Context(command, info_name="kg-coref"))])


if __name__ == "__main__":
    print(reference(), end="")
