"""Finds and loads a game by name, from the workspace's games/ folder or from an installed entry point."""

import ast
import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from workbench.core.code.tracebacks import users_frames
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadDefault, BadInput, RuleError, described
from workbench.core.files.encodings import decode
from workbench.core.files.folders import locate

GROUP = "workbench.games"


def game_names() -> list[str]:
    return sorted({*entry_points(group=GROUP).names, *_in_workspace()})


def game_module(name: str) -> ModuleType:
    installed = entry_points(group=GROUP)
    if name not in installed.names:
        allow_imports_beside(file := _in_workspace()[name])
        return run_file(f"workbench_game_{name}", file)
    with _naming_the_line(f"Loading the game {name}"):
        module: ModuleType = installed[name].load()
    return module


def _in_workspace() -> dict[str, Path]:
    return {file.stem: file for file in locate("games").glob("[!_.]*.py")}


def allow_imports_beside(file: Path) -> None:
    """Let a designer's file import the modules and packages in its folder, but never in place of a library."""
    folder = file.parent
    has_others = any(each != file for pattern in ("*.py", "*/*.py") for each in folder.glob(pattern))
    if has_others and str(folder) not in sys.path:
        sys.path.append(str(folder))


def run_file(name: str, file: Path) -> ModuleType:
    """Run a designer's file afresh, and return it as a module of this name."""
    # Import is avoided because its bytecode cache misses an edit of the same length made within the same second.
    text = decode(file.read_bytes(), file.name)
    linecache.cache.pop(str(file), None)
    module = ModuleType(name)
    # Each import and each definition is progress, so that a long file is not taken for an endless loop.
    with designers_code(lambda: (len(sys.modules), len(vars(module)))), _naming_the_line(file.name):
        code = compile(text, str(file), "exec")
        sys.modules[name] = module
        module.__file__ = str(file)
        exec(code, vars(module))
    return module


@contextmanager
def _naming_the_line(what: str) -> Iterator[None]:
    """Turn any error in loading a designer's code into a short message that starts with the line at fault."""
    try:
        yield
    except (RuleError, BadDefault):
        raise
    except BadInput as error:
        raise error.at(_place(error, what)) from None
    except SyntaxError as error:
        where = f"Line {error.lineno} of {Path(error.filename).name}" if error.filename and error.lineno else what
        line = f" It reads: {error.text.strip()}" if error.text and error.text.strip() else ""
        stop = "" if error.msg.endswith((".", "?")) else "."
        raise RuleError(f"{where} is not valid Python: {error.msg}{stop}{line}") from None
    except Exception as error:
        is_untyped = getattr(error, "code", "") in ("model-field-missing-annotation", "model-field-overridden")
        why = "A field needs its type after its name, as in `heal: int = ...`." if is_untyped else described(error)
        raise RuleError(f"{_place(error, what)} went wrong. {why}") from error


def _place(error: Exception, otherwise: str) -> str:
    for frame, line in users_frames(error)[-1:]:
        file = frame.f_code.co_filename
        line = _line_in_class(file, line, error)
        return f"Line {line} of {Path(file).name} (`{linecache.getline(file, line).strip()}`)"
    return otherwise


def _line_in_class(file: str, line: int, error: Exception) -> int:
    """Return the line of the field that an error names, since Python blames the first line of its class."""
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
            for statement in node.body if isinstance(node, ast.ClassDef) and node.lineno == line else ():
                match statement:
                    case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                        if f"'{name}'" in str(error) or f"`{name} = " in str(error):
                            return statement.lineno
    return line
