"""Numba's compiler, with four hooks, so that code made of many small functions costs nothing extra.

fragments  Numba optimises every function to machine code, callees included, once per level of nesting. Here
           only a kernel is: the functions that it calls stay fragments of LLVM IR until then.
pruning    A field that is None reads as the constant False, so what it guards is never compiled.
shortcuts  The type of a call is worked out once, not on every round of inference, and our own code skips the
           passes for features that it does not use.
uncounted  Arrays have no reference counts. Numba then forbids returning part of one, in case it was made on
           the spot. Ours never are.
"""

import gc
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import codegen, compiler, compiler_machinery, ir, ir_utils, typed_passes, untyped_passes
from numba.core.types import functions

from mcts.native import hooks
from mcts.native.references import Structure

SUBROUTINES: set[object] = set()
"""The functions that LLVM inlines only where it sees fit. All others are always inlined."""

_NEEDLESS = {
    *("with_lifting", "inline_closure_likes", "rewrite_semantic_constants", "Rewrite dynamic raises"),
    *("make_function_op_code_to_jit_function", "inline_inlinables", "find_literally", "literal_unroll"),
    *("LiteralPropagation", "nopython_rewrites", "nopython_supported_feature_validation"),
}
if "uncounted" in hooks.ON:
    _NEEDLESS.add("ir_legalization")  # marks where each variable dies, so that its references can be dropped
_FUNCTION: Any = functions.BaseFunction
_CALL_TYPE = _FUNCTION.get_call_type
_call_types: dict[Any, Any] = {}


class _Fragment(codegen.JITCodeLibrary):  # type: ignore[misc]
    """One function's IR, with what it links to."""

    inlined = True

    def add_ir_module(self, module: Any) -> None:
        # Before it is parsed: llvmlite 0.45 would put the attribute on a parsed function's result.
        for function in module.functions:
            if self.inlined and not function.is_declaration:
                function.attributes.add("alwaysinline")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen


class _Whole(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A kernel, with every fragment that it reaches made private to it."""

    def finalize(self) -> None:
        libraries = self._linking_libraries
        for library in libraries:
            if isinstance(library, _Fragment):
                libraries += [callee for callee in library._linking_libraries if callee not in libraries]
        super().finalize()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        # Our loops are short: unrolled, they compile slowly and run no faster.
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = tuning.loop_interleaving = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Inference(typed_passes.NopythonTypeInference):  # type: ignore[misc]
    _name = "inference_allowing_views"

    def run_pass(self, state: Any) -> Any:
        target = state.targetctx
        state.targetctx = target.subtarget(enable_nrt=True)
        try:
            return super().run_pass(state)
        finally:
            state.targetctx = target


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _NoneIsFalse(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "none_is_false"

    def __init__(self) -> None:
        compiler_machinery.FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        arguments = dict(zip(state.func_ir.arg_names, state.args, strict=False))
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                read = assignment.value
                if isinstance(read, ir.Expr) and read.op == "getattr":
                    owner = arguments.get(read.value.name)
                    if isinstance(owner, Structure) and owner.field_type(read.attr) == types.none:
                        assignment.value = ir.Const(False, read.loc)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


def _remembered_call_type(function: Any, context: Any, args: Any, keywords: Any) -> Any:
    if keywords:
        return _CALL_TYPE(function, context, args, keywords)
    key = function, tuple(args)
    if key not in _call_types:
        _call_types[key] = _CALL_TYPE(function, context, args, keywords)
    return _call_types[key]


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        collecting, call_type = gc.isenabled(), _FUNCTION.get_call_type
        gc.disable()  # walking the compiler's objects again and again would add a sixth to its time
        if "shortcuts" in hooks.ON:
            _FUNCTION.get_call_type = _remembered_call_type
        try:
            return super().compile_extra(function)
        finally:
            _FUNCTION.get_call_type = call_type
            if collecting:
                gc.enable()

    def define_pipelines(self) -> list[Any]:
        state = self.state
        if "fragments" in hooks.ON:
            kind = _Fragment if state.flags.no_cpython_wrapper else _Whole
            state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.inlined = state.func_id.func not in SUBROUTINES
            state.library.enable_object_caching()
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        if "pruning" in hooks.ON:
            manager.add_pass_after(_NoneIsFalse, untyped_passes.IRProcessing)
        needless = _NEEDLESS if "shortcuts" in hooks.ON and state.func_id.modname.startswith("mcts.") else ()
        manager.passes = [
            (_Inference if step is typed_passes.NopythonTypeInference else step, description)
            for step, description in manager.passes
            if step._name not in needless
        ]
        manager.finalize()
        return [manager]
