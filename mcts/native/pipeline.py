"""Numba's compiler, with one check lifted: a function without reference counts may return part of an array.

Numba forbids that in case the array was made by the function. Ours never are: Python owns them all.
"""

from typing import Any

from numba.core import compiler, compiler_machinery, typed_passes


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Inference(typed_passes.NopythonTypeInference):  # type: ignore[misc]
    _name = "inference_allowing_views"

    def run_pass(self, state: Any) -> Any:
        actual = state.targetctx
        state.targetctx = actual.subtarget(enable_nrt=True)
        try:
            return super().run_pass(state)
        finally:
            state.targetctx = actual


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (_Inference if step is typed_passes.NopythonTypeInference else step, description)
            for step, description in manager.passes
        ]
        manager.finalize()
        return [manager]
