"""A rule's function as the text from which the window makes its formula and its sums."""

import ast
import re
from types import FunctionType

_FIELDS = {"mean": "{mean}", "visits": "{n}", "parent_visits": "{N}"} | {
    name: f"{{{name}}}" for name in ("c", "prior", "variance")
}
_SIGNS = {"sqrt(": "√(", "log(": "ln(", " * ": "·", " / ": " ÷ ", " - ": " − ", " ** ": "^"}
_LONGEST = 90  # characters that fit in a table of sums


def formula_of(function: FunctionType, source: str) -> str:
    """Its arithmetic, if it is a few assignments and a return. Anything else is shown as a call."""
    code = function.__code__
    arguments = code.co_varnames[: code.co_argcount]
    text = f"{function.__name__}({', '.join(arguments)})"
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.lineno == code.co_firstlineno:
            text = _expression(node, function) or text
    text = re.sub(r"\b(?:math|np|numpy)\.", "", text)
    text = re.sub(r"\w+", lambda word: _FIELDS[word[0]] if word[0] in arguments else word[0], text)
    text = re.sub(r"\b(?:sqrt|log)\(| (?:\*\*?|/|-) ", lambda sign: _SIGNS[sign[0]], text)
    # As the built-in rules are written, except where a power would then seem to belong to the number.
    return re.sub(
        r"(√|\bln)\((\{\w+})\)(?!\^)", lambda call: call[1] + " " * (call[1] == "ln") + call[2], text
    )


def _expression(definition: ast.FunctionDef, function: FunctionType) -> str:
    """What it returns, with its variables and the file's constants written out."""
    arguments = {argument.arg for argument in definition.args.args}
    known: dict[str, ast.expr] = {
        name: ast.Constant(float(f"{value:.4g}") if isinstance(value, float) else value)
        for name, value in function.__globals__.items()
        if isinstance(value, int | float) and name not in arguments
    }

    class WrittenOut(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return known.get(node.id, node)

    for statement in definition.body[ast.get_docstring(definition) is not None :]:
        if not isinstance(statement, ast.Assign | ast.Return) or statement.value is None:
            break
        value = WrittenOut().visit(statement.value)
        text = ast.unparse(value)
        if len(text) > 2 * _LONGEST or "{" in text or "}" in text:
            break
        match statement:
            case ast.Return():
                return text if len(re.sub(r"[\w.]+", "xx", text)) <= _LONGEST else ""
            case ast.Assign(targets=[ast.Name(id=name)]):
                known[name] = value
            case _:
                break
    return ""
