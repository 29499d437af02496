"""Translates `logging`. A message below the logger's level does nothing, and any other is declined as `print` is."""

import ast
import logging
from functools import partial

from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import Unsupported, Value
from workbench.simulation.compiler.operations.flow import NONE
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls
from workbench.simulation.compiler.syntax.scope import Scope

LEVELS = {name: getattr(logging, name.upper()) for name in ("debug", "info", "warning", "error", "critical")}


def method(scope: Scope, node: ast.Call, logger: Known, name: str) -> Value:
    if name not in LEVELS or scope.ask(logging.Logger.isEnabledFor, logger, LEVELS[name]).value:
        raise Unsupported(f"calls .{name} of a logger, which is not switched off", Remedy.TELL)
    if not calls.arguments_of(scope, node).placed:
        scope.flow.hand_back()
    return NONE


def _on_root(name: str, scope: Scope, node: ast.Call) -> Value:
    return method(scope, node, scope.ask(queries.itself, logging.root), name)


LIBRARY = {getattr(logging, name): partial(_on_root, name) for name in LEVELS}
