"""Fills in a rulebook's template in Jinja's sandbox, and notes which rules each part of the text mentions."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from traceback import walk_tb
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, Undefined, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer
from markupsafe import Markup, escape

from workbench.analysis.book.blocks import slug
from workbench.analysis.book.conversion import MOST_CONVERTED_BYTES, joined
from workbench.analysis.book.vocabulary import Block, Names, TableNames, Vocabulary
from workbench.analysis.display.value_words import as_words
from workbench.core.errors import BadInput, described, match, unknown
from workbench.core.model import fields_of
from workbench.core.rules import Rules

MOST_PIECES = 1_000_000  # of output, which stops a runaway loop


class Filling:
    """A template filled in for one set of rules.

    In `html`, the comment `<!--uses:SLUG-->` follows each use of a rule, and `<!--about:SLUG-->` stands for each name
    given to `about`. `mentioned` holds both kinds of name, even from text that these rules leave out.
    """

    def __init__(self, file: str, template: str, rules: Rules, changed: Collection[tuple[str, str]]) -> None:
        self._file, self._changed = file, changed
        self._vocabulary = Vocabulary(rules, changed)
        sandbox = ImmutableSandboxedEnvironment(autoescape=True, undefined=StrictUndefined, optimized=False)
        del sandbox.filters["safe"]
        sandbox.globals = {"range": sandbox.globals["range"], **self._vocabulary.names}
        sandbox.globals |= {"_at": self._at, "_shown": self._shown}
        with self._explained():
            tree = sandbox.parse(template)
            own = {each.name for each in tree.find_all(nodes.Name) if each.ctx != "load"}
            marker = _Marker(rules, self._vocabulary, meta.find_undeclared_variables(tree) - own)
            tree = marker.visit(tree).set_environment(sandbox)
            self.html = joined("".join(_limited(sandbox.from_string(tree).generate())))
        self.mentioned, self.examples = marker.mentioned, self._vocabulary.examples
        self.columns = self._vocabulary.columns

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except TemplateSyntaxError as cause:
            raise BadInput(f"{self._file}, line {cause.lineno}: {str(cause.message).rstrip('.')}.") from None
        except Exception as cause:  # A tag is the designer's own expression, and may raise anything.
            lines = [line for frame, line in walk_tb(cause.__traceback__) if frame.f_code.co_filename == "<template>"]
            why = str(cause) if isinstance(cause, BadInput | TemplateError) else described(cause)
            place = f"{self._file}, line {lines[-1]}" if lines else self._file
            raise BadInput(f"{place}: {why.rstrip('.')}{'' if why.endswith('?') else '.'}") from None

    def _at(self, line: int) -> str:
        self._vocabulary.place = f"{self._file}, line {line}"
        return ""

    def _shown(self, value: Any, names: list[str]) -> Markup:
        """Write a tag's value as the book shows it, marked if it comes from a rule that has been changed."""
        if isinstance(value, TableNames):
            value = self._vocabulary.table(value)
        if isinstance(value, Block):
            return Markup("</p>{}<p>").format(value)  # The paragraphs that this leaves empty are dropped.
        if callable(value) and not isinstance(value, Undefined):
            raise BadInput("this is a helper, so it needs brackets, as in table(weapons).")
        if type(value) is float:
            value = int(value) if value.is_integer() else float(f"{value:g}")
        text = escape(value if isinstance(value, Markup | Names | Undefined) else as_words(value))
        if type(value) in (int, float):
            text = text.replace("-", "−")
        is_changed = text and any((name, "") in self._changed for name in names)
        return Markup("<mark>{}</mark>").format(text) if is_changed else text


def _limited(pieces: Iterator[str]) -> Iterator[str]:
    size = 0
    for count, piece in enumerate(pieces):
        size += len(piece)
        if size > MOST_CONVERTED_BYTES or count > MOST_PIECES:
            raise BadInput(f"filled in, it is over the limit of {MOST_CONVERTED_BYTES / 1e6:g} MB.")
        yield piece


class _Marker(NodeTransformer):
    """Checks the names in a template, on every branch, and adds the comments that say where each rule is used."""

    def __init__(self, rules: Rules, vocabulary: Vocabulary, undeclared: Collection[str]) -> None:
        self._fields, self._vocabulary, self._undeclared = fields_of(type(rules)), vocabulary, undeclared
        self.mentioned: set[str] = set()

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        if isinstance(node, nodes.Output):
            return nodes.Output([new for each in node.nodes for new in self._output(each)], lineno=node.lineno)
        if isinstance(
            node, nodes.Include | nodes.Import | nodes.FromImport | nodes.Extends | nodes.EvalContextModifier
        ):
            raise TemplateSyntaxError("a book is one file, whose tags are if, for, set and macro", node.lineno)
        if isinstance(node, nodes.If):  # Each `elif` is an `If` of its own, which must stay one.
            tests = [each.test for each in (node, *node.elif_)]
            for branch in (node, *node.elif_):
                branch.body = self._body(branch.body)
            node.else_ = self._body(node.else_)
        else:
            tests = [each for each in node.iter_child_nodes() if isinstance(each, nodes.Expr)]
            super().generic_visit(node)
        comments = "".join(self._comments(each)[1] for each in tests) if isinstance(node, nodes.Stmt) else ""
        return [node, nodes.Output([nodes.TemplateData(comments)]).set_lineno(node.lineno)] if comments else node

    def _body(self, body: list[nodes.Node]) -> list[nodes.Node]:
        visited = map(self.visit, body)
        return [each for new in visited for each in (new if isinstance(new, list) else [new])]

    def _output(self, node: nodes.Expr) -> list[nodes.Expr]:
        if isinstance(node, nodes.TemplateData):
            return [node]
        used, comments = self._comments(node)
        calls = [_call("_at", nodes.Const(node.lineno)), _call("_shown", node, nodes.Const(used))]
        return [each.set_lineno(node.lineno) for each in (*calls, nodes.TemplateData(comments))]  # type: ignore[misc]

    def _comments(self, expression: nodes.Node) -> tuple[list[str], str]:
        """Check an expression, and return the rules that it uses and the comments that mark them."""
        used: list[str] = []
        topics: list[str] = []
        for node in (expression, *expression.find_all(nodes.Node)):
            try:
                self._check(node)
                used += filter(None, [self._rule_in(node)])
                topics += self._topics_in(node)
            except BadInput as cause:
                raise TemplateSyntaxError(str(cause), node.lineno) from None
        self.mentioned |= {*used, *topics}
        marks = [*(f"uses:{slug(name)}" for name in used), *(f"about:{slug(name)}" for name in topics)]
        return used, "".join(f"<!--{mark}-->" for mark in marks)

    def _check(self, node: nodes.Node) -> None:
        names = self._vocabulary.names
        if isinstance(node, nodes.Name) and node.ctx == "load" and node.name in self._undeclared:
            raise unknown("rule or helper called", node.name, reversed(names))
        if isinstance(node, nodes.Getattr | nodes.Getitem):
            self._known_value(node)
        if isinstance(node, nodes.Compare) and (name := self._rule_in(node.expr)) and self._fields[name].choices:
            choices = self._fields[name].choices
            for word in (each.value for each in node.find_all(nodes.Const) if isinstance(each.value, str)):
                if word not in choices:
                    raise unknown(f"choice of {name} called", word, map(str, choices))

    def _known_value(self, node: nodes.Node) -> Any:
        """Follow a chain such as `weapons.pistol.damage`, which raises if a link is missing."""
        if isinstance(node, nodes.Name):
            return self._vocabulary.names.get(node.name)
        if isinstance(node, nodes.Getattr | nodes.Getitem) and isinstance(owner := self._known_value(node.node), Names):
            key = node.attr if isinstance(node, nodes.Getattr) else getattr(node.arg, "value", None)
            return owner[key] if isinstance(key, str) else None
        return None

    def _rule_in(self, node: nodes.Node) -> str:
        if isinstance(node, nodes.Getattr) and isinstance(node.node, nodes.Name) and node.node.name == "rules":
            return node.attr if node.attr in self._fields else ""
        return node.name if isinstance(node, nodes.Name) and node.name in self._fields else ""

    def _topics_in(self, node: nodes.Node) -> list[str]:
        helpers = self._vocabulary.helpers
        if not isinstance(node, nodes.Call) or self._known_value(node.node) not in (
            helpers["about"],
            helpers["numbers"],
        ):
            return []
        if not all(isinstance(each, nodes.Const) for each in node.args):
            raise BadInput('name the rules in quotes, as in about("ties").')
        return [match("rule", getattr(each, "value", ""), self._vocabulary.topics) for each in node.args]


def _call(name: str, *arguments: nodes.Expr) -> nodes.Call:
    return nodes.Call(nodes.Name(name, "load"), list(arguments), [], None, None)
