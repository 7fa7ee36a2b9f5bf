"""Numba's compiler pipeline with four changes (patches), so that code made of many small functions is not slow.

fragments  Numba optimises each function to machine code together with its callees, so a function is optimised again
           at every level of the call graph. Here only a kernel is optimised. The functions that it calls remain
           unoptimised LLVM IR (fragments) until they are linked into it.
pruning    A field of a `Structure` that is None is compiled as the constant False. So a branch that depends on it is
           removed as dead code, before its types are inferred.
shortcuts  The type of a call is cached, and not resolved again in each round of type inference. This project's own
           code also skips the compiler passes for language features that it does not use.
uncounted  Arrays have no reference counts. Numba then forbids returning a view of an array, in case the function
           allocated that array. Kernels never allocate, so that check is turned off.
"""

from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import codegen, compiler, compiler_machinery, ir, ir_utils, typed_passes, untyped_passes
from numba.core.types import functions

from mcts.native import patches
from mcts.native.references import Structure
from mcts.system.garbage import collector_paused

SUBROUTINES: set[object] = set()
"""The functions for which LLVM decides whether to inline. All others are always inlined."""

_SKIPPED_PASSES = {
    "with_lifting",
    "inline_closure_likes",
    "rewrite_semantic_constants",
    "Rewrite dynamic raises",
    "make_function_op_code_to_jit_function",
    "inline_inlinables",
    "find_literally",
    "literal_unroll",
    "LiteralPropagation",
    "nopython_rewrites",
    "nopython_supported_feature_validation",
}
if "uncounted" in patches.ON:
    # This pass marks the last use of each variable, which only reference counting needs.
    _SKIPPED_PASSES.add("ir_legalization")

_FUNCTION_TYPE: Any = functions.BaseFunction
_original_get_call_type = _FUNCTION_TYPE.get_call_type
_call_type_cache: dict[Any, Any] = {}


class _FragmentLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code library of a function that kernels call. It holds LLVM IR, and never generates machine code."""

    inlined = True

    def add_ir_module(self, module: Any) -> None:
        # This is done before the IR is parsed. Afterwards, llvmlite 0.45 would put the attribute on the return value.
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


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code library of a kernel. Every fragment that it uses is linked in privately, and optimised with it."""

    def finalize(self) -> None:
        libraries = self._linking_libraries
        for library in libraries:  # the list grows during the loop, so indirect callees are found too
            if isinstance(library, _FragmentLibrary):
                libraries += [callee for callee in library._linking_libraries if callee not in libraries]
        super().finalize()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        # The kernels' loops are short, so unrolling them takes time to compile and does not make them faster.
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_unrolling = tuning.loop_interleaving = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _InferenceAllowingViews(typed_passes.NopythonTypeInference):  # type: ignore[misc]
    """Type inference that runs as if reference counting were on, so that a function may return a view."""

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
    """Replaces each read of a `Structure` argument's field by the constant False, if that field is None."""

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


def _cached_get_call_type(function: Any, context: Any, args: Any, keywords: Any) -> Any:
    """Return the result of Numba's `get_call_type`, through a cache."""
    if keywords:
        return _original_get_call_type(function, context, args, keywords)
    key = function, tuple(args)
    if key not in _call_type_cache:
        _call_type_cache[key] = _original_get_call_type(function, context, args, keywords)
    return _call_type_cache[key]


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    """The compiler that is used for all kernels and jitable functions, with the patches that are turned on."""

    def compile_extra(self, function: Any) -> Any:
        previous_get_call_type = _FUNCTION_TYPE.get_call_type
        if "shortcuts" in patches.ON:
            _FUNCTION_TYPE.get_call_type = _cached_get_call_type
        try:
            with collector_paused():
                return super().compile_extra(function)
        finally:
            _FUNCTION_TYPE.get_call_type = previous_get_call_type

    def define_pipelines(self) -> list[Any]:
        state = self.state
        if "fragments" in patches.ON:
            # Only a kernel has a wrapper through which Python calls it.
            library_class = _FragmentLibrary if state.flags.no_cpython_wrapper else _KernelLibrary
            state.library = library_class(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.inlined = state.func_id.func not in SUBROUTINES
            state.library.enable_object_caching()
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        if "pruning" in patches.ON:
            manager.add_pass_after(_NoneIsFalse, untyped_passes.IRProcessing)
        skips_passes = "shortcuts" in patches.ON and state.func_id.modname.startswith("mcts.")
        passes = []
        for compiler_pass, description in manager.passes:
            if compiler_pass is typed_passes.NopythonTypeInference:
                passes.append((_InferenceAllowingViews, description))
            elif not (skips_passes and compiler_pass._name in _SKIPPED_PASSES):
                passes.append((compiler_pass, description))
        manager.passes = passes
        manager.finalize()
        return [manager]
