"""numba's kind of function, for the copies of users' helpers."""

# mypy: allow-subclassing-any

from typing import Any

from numba.core.registry import CPUDispatcher


class DeclaredLater(CPUDispatcher):
    """@njit would compile explicit signatures at once, before a copy has its globals."""

    declared: tuple[Any, ...] = ()
    _is_settled = False

    def settle(self) -> None:
        if self.declared and not self._is_settled:
            self._is_settled = True
            for signature in self.declared:
                self.compile(signature)
            self.disable_compile()

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        self.settle()
        return super().get_call_template(arguments, keywords)
