"""Guards on a plug-in's loops. Compiled code cannot be interrupted, so an endless loop has to stop itself.

The guards go into the syntax tree, which leaves every line number as it is in the file.
"""

import ast
import copy
import math
from types import ModuleType
from typing import Any

from mcts.native import nanoseconds
from mcts.native.compiler import compiled_as
from mcts.plugins.errors import PluginError

SECONDS = 10.0
"""How long one loop may run as plain Python. It is what a trial allows a whole game."""
COMPILED_HASTE = 5  # compiled code gets a fifth of the time: it does far more in it, and is deaf to Ctrl+C
REPEATED_HASTE = 100  # a window asks about the same position again and again
CAUSE = "this loop ran past its time limit; is it endless? If it is only slow, set LOOP_SECONDS in the file"

# Written out in place: a function that the author compiles with Numba cannot link to nested helpers of ours.
_START = "{turns}, {spent}, {last} = 0, 0.0, 0"
_TURN = """
{turns} += 1
if not {turns} & 63:
    _loop_now_ = _loop_clock_()
    _loop_share_ = (_loop_now_ - {last}) * {haste} / _loop_limit_ if {last} else 0.0
    {spent} += _loop_share_ if _loop_share_ < 0.5 else 0.5  # one long wait may be a suspended process
    {last} = _loop_now_
    if {spent} > 1:
        raise _loop_error_({path!r}, {cause!r}, {line})
"""
_SHORT_OR_LONG = """
{span} = ...
if -65536 < {span}.stop - {span}.start < 65536: ...
else: ...
"""
_LOOPS = (ast.For, ast.While)
_stopped: set[tuple[str, int | None]] = set()


class EndlessLoopError(PluginError):
    def __init__(self, path: str, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        _stopped.add((path, line))  # here, because compiled code can do nothing but raise


def execute(source: str, path: str, module: ModuleType) -> None:
    """Run a file with its functions' loops guarded. They have no limit until `limit` gives them one."""
    _stopped.difference_update([loop for loop in _stopped if loop[0] == path])
    vars(module).update(
        _loop_limit_=math.inf, _loop_clock_=nanoseconds, _loop_haste_=_haste, _loop_error_=EndlessLoopError
    )
    tree = _Guards(path).visit(ast.parse(source, path))
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))


def limit(module: ModuleType, seconds: float) -> None:
    vars(module)["_loop_limit_"] = seconds * 1e9


@compiled_as(lambda path, line: COMPILED_HASTE)
def _haste(path: str, line: int) -> int:
    """How many times over a loop's time counts."""
    return REPEATED_HASTE if (path, line) in _stopped else 1


class _Guards(ast.NodeTransformer):
    def __init__(self, path: str) -> None:
        self._path = path
        self._function: ast.FunctionDef | None = None
        self._starts: list[str] = []  # of the loops around the node at hand

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if any("forceobj" in ast.unparse(decorator) for decorator in node.decorator_list):
            return node  # Numba's object mode cannot compile a loop that raises
        return self._scope(node, node)

    def visit_ClassDef(self, node: ast.AST) -> ast.AST:
        """A counter in a class's body would become a member."""
        return self._scope(node, None)

    visit_AsyncFunctionDef = visit_ClassDef

    def _scope(self, node: ast.AST, function: ast.FunctionDef | None) -> ast.AST:
        outer = self._function, self._starts
        self._function, self._starts = function, []
        self.generic_visit(node)
        self._function, self._starts = outer
        return node

    def visit_Expr(self, node: ast.stmt) -> list[ast.stmt]:
        """A generator may last as long as it likes, if it goes on yielding."""
        yields = any(isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node))
        return [*_parse("\n".join(self._starts) if yields else "", node), node]

    visit_Assign = visit_AnnAssign = visit_AugAssign = visit_Expr

    def visit_While(self, node: ast.While) -> Any:
        return self._guarded(node) if self._function else self.generic_visit(node)

    def visit_For(self, node: ast.For) -> Any:
        over = _name(node.iter.func) if isinstance(node.iter, ast.Call) else ""
        if over == "prange":  # Numba would not run it in parallel if it could raise
            return node
        if not self._function or isinstance(node.iter, ast.Tuple):
            return self.generic_visit(node)
        nests = any(
            isinstance(part, (*_LOOPS, ast.Global, ast.Nonlocal)) for part in list(ast.walk(node))[1:]
        )
        if over != "range" or nests or isinstance(getattr(node.iter, "func", None), ast.Attribute):
            return self._guarded(node)
        # Innermost ranges are where the time goes, so a short one runs a copy without the guard.
        span = f"_loop_span_{node.lineno}_"
        keep: Any
        choose: Any
        keep, choose = _parse(_SHORT_OR_LONG.format(span=span), node)
        keep.value, node.iter = node.iter, ast.copy_location(ast.Name(span, ast.Load()), node)
        choose.body = [self.generic_visit(copy.deepcopy(node))]
        choose.orelse = self._guarded(node)
        return [keep, choose]

    def _guarded(self, node: ast.For | ast.While) -> list[ast.stmt]:
        assert self._function
        names = {name: f"_loop_{name}_{node.lineno}_" for name in ("turns", "spent", "last")}
        # What the author compiles with Numba takes as long in a trial as in a search.
        ours = all(_name(decorator) == "jitable" for decorator in self._function.decorator_list)
        haste = f"_loop_haste_({self._path!r}, {node.lineno})" if ours else "1"
        self._starts.append(_START.format(**names))
        self.generic_visit(node)
        start = self._starts.pop()
        turn = _TURN.format(**names, haste=haste, path=self._path, cause=CAUSE, line=node.lineno)
        node.body[:0] = _parse(turn, node)
        return [*_parse(start, node), node]


def _name(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]


def _parse(code: str, place: ast.AST) -> list[ast.stmt]:
    """Statements that seem to stand on the first line of `place`."""
    tree, line = ast.parse(code), vars(place)["lineno"]
    for node in ast.walk(tree):
        vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return tree.body
