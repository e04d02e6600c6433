"""Compiles users' helpers afresh, under guard. Their own machine code is never run.

numba keeps that as it was first compiled: with the globals of that day, and without any checks.
"""

# mypy: allow-subclassing-any

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numba
from numba.core.registry import cpu_target
from numba.core.typing import Signature
from numba.experimental.jitclass.base import JitClassType
from numba.np.ufunc.gufunc import GUFunc
from numba.stencils.stencil import StencilFunc

from playout._jit import runtime
from playout._jit.helpers import Helper, JitClass, Jitted, Overloaded, Vectorized
from playout._jit.pipeline import GuardedCompiler, guarded, guarded_options
from playout._jit.twins import Twins

# A ufunc ignores what its kernel raises, and counts its parameters.
_KERNEL = """
def kernel({0}):
    try:
        return function({0})
    except Exception:
        stop()
        raise RuntimeError
"""


class Fresh(Twins):
    def __init__(self) -> None:
        super().__init__()
        self._unsettled: list[Callable[[], None]] = []  # each compiles explicit signatures

    def compiled(self, function: Jitted, *parameters: Any) -> Any:
        """For parameters of these types alone. Only compiled code can call it."""
        source = self.of_source(function.source)
        made = guarded(dataclasses.replace(function, source=source, signatures=(parameters,)))
        made.settle()
        return made

    def _completed(self, twin: Any) -> Any:
        super()._completed(twin)
        while self._unsettled:
            self._unsettled.pop()()
        return twin

    def _new_twin(self, value: Any) -> Any:
        if isinstance(value, GUFunc | StencilFunc):
            decorator = "@guvectorize" if isinstance(value, GUFunc) else "@stencil"
            raise TypeError(f"a helper with {decorator} cannot be checked; write it with @njit")
        kinds, twin = numba.types, self._twin
        match value:  # a type may name a jitclass, of which there is to be one twin
            case JitClassType():
                return twin(value.class_type)
            case kinds.ClassInstanceType():
                return twin(value.class_type).class_type.instance_type
            case kinds.ListType():
                return kinds.ListType(twin(value.item_type))
            case kinds.DictType():
                return kinds.DictType(twin(value.key_type), twin(value.value_type))
            case kinds.Optional():
                return kinds.Optional(twin(value.type))
            case kinds.Tuple() | kinds.UniTuple():
                return kinds.Tuple([twin(one) for one in value.types])
            case Signature():
                return value.replace(return_type=twin(value.return_type), args=twin(value.args))
        return super()._new_twin(value)

    def _remade(self, helper: Helper) -> Any:
        match helper:
            case Jitted():
                local_types = {name: self._twin(one) for name, one in helper.local_types.items()}
                source, signatures = self._copy(helper.source), self._twin(helper.signatures)
                made = guarded(Jitted(source, helper.options, local_types, signatures))
                self._unsettled.insert(0, made.settle)
                return made
            case Vectorized():
                return self._vectorized(helper)
            case Overloaded():
                return self._overloaded(helper)
            case JitClass():
                return self._class(helper)

    def _vectorized(self, helper: Vectorized) -> Any:
        options = {"error_model": "numpy"} | helper.options
        scope = {
            "__name__": __name__,
            "function": guarded(Jitted(self._copy(helper.source), options, {})),
            "stop": runtime.stop,
        }
        count = helper.source.__code__.co_argcount
        exec(_KERNEL.format(", ".join(f"x{place}" for place in range(count))), scope)
        made = dataclasses.replace(helper, source=scope["kernel"]).made()
        self._unsettled.append(functools.partial(helper.settle, made))
        return made

    def _overloaded(self, helper: Overloaded) -> Any:
        stub = self._copy(helper.stub)
        for one in helper.overloads:
            options = guarded_options(one.options) | {"pipeline_class": GuardedCompiler}
            choose: Any = self._choosing(one.choose)
            dataclasses.replace(one, choose=choose, options=options).register(stub)
        cpu_target.typing_context.refresh()
        return stub

    def _class(self, helper: JitClass) -> Any:
        for name, kind in helper.fields.items():
            if "jitclass" in kind.name or "DeferredType" in kind.name:
                raise TypeError(
                    f"the jitclass {helper.name} holds another in its field {name}, which cannot "
                    "be compiled afresh; keep them apart, or use arrays"
                )
        made = self._class_copy(helper).made()
        kind = made.class_type
        for group in kind.jit_methods, kind.jit_static_methods, *kind.jit_props.values():
            group.update(
                {name: guarded(Jitted(one.py_func, {}, {})) for name, one in group.items()}
            )
        return made
