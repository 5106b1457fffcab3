"""Pass a large named tuple between compiled functions as one pointer.

Numba passes a tuple as all of its arrays' fields, seven for each. With dozens of arrays and deep
calls, that copying takes longer than the work, and far longer to compile.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model

Fields = TypeVar("Fields")


class _Reference(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"&{dtype}")

    def field(self, name: str) -> Any:
        """A named tuple within one is a reference too."""
        own = self.dtype.types[self.dtype.fields.index(name)]
        return _Reference(own) if isinstance(own, types.BaseNamedTuple) else own


@register_model(_Reference)
class _Pointer(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: _Reference) -> None:
        super().__init__(manager, reference, manager[reference.dtype].get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return reference.field(name)


@lower_getattr_generic(_Reference)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, reference: _Reference, pointer: Any, name: str) -> Any:
    field = cgutils.gep_inbounds(builder, pointer, 0, reference.dtype.fields.index(name))
    return field if isinstance(reference.field(name), _Reference) else builder.load(field)


def _refer(_: Any, fields: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once_value(builder, values[0])

    return _Reference(fields)(fields), emit


# Its fields read like the tuple's, until the kernel that called this returns.
by_reference: Callable[[Fields], Fields] = intrinsic(_refer)
