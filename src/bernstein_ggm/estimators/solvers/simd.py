"""Raw pointers and explicit vectors for numba kernels.

The solvers spend their time on rows of 20 to 100 numbers, where an automatically vectorised loop
is mostly overlap checks and remainders. A vector here is one or more 64-byte lines. It becomes
plain LLVM vector code, so it runs on any processor. Nothing is bounds-checked: `buffer` pads
arrays to whole lines.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numpy.typing import DTypeLike, NDArray

Pointer: TypeAlias = Any  # to the first element of an array; indexed like it, but from 0 up only
LINE_BYTES = 64

_FAST = ("reassoc", "contract", "nsz")
_FLOATS = (types.float32, types.float64)
_INT32 = ir.IntType(32)


def padded(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def buffer(rows: int, length: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """A zeroed matrix that starts on a line. `length` should fill whole lines."""
    raw = np.zeros(rows * length + LINE_BYTES, dtype)
    start = -raw.__array_interface__["data"][0] % LINE_BYTES // raw.itemsize
    return raw[start : start + rows * length].reshape(rows, length)


class Vector(types.Type):  # type: ignore[misc]
    """`width` numbers or truth values, with the operators defined at the end of this file."""

    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Vector({dtype} x {width})")


class _VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.width))


extending.register_model(Vector)(_VectorModel)


def high_product(left: Any, right: Any) -> Any:
    """The upper halves of the products of 16-bit integers. For kernels only."""
    raise NotImplementedError


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """`definition` maps argument types to a signature and the function that emits the code."""
    return extending.intrinsic(prefer_literal=True)(definition)


@_intrinsic
def pointers(_: Any, value: Any) -> Any:
    """An array as a pointer, or a named tuple with each of its arrays as a pointer.

    Only for a kernel's arguments, which the caller keeps alive.
    """

    def retyped(kind: Any) -> Any:
        if isinstance(kind, types.BaseNamedTuple):
            return types.BaseTuple.from_types([retyped(k) for k in kind], kind.instance_class)
        return types.CPointer(kind.dtype) if isinstance(kind, types.Array) else kind

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        def converted(kind: Any, item: Any) -> Any:
            if isinstance(kind, types.BaseNamedTuple):
                fields = map(converted, kind, cgutils.unpack_tuple(builder, item))
                return context.make_tuple(builder, retyped(kind), list(fields))
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, item).data
            return item

        return converted(value, args[0])

    return retyped(value)(value), emit


@_intrinsic
def offset(_: Any, pointer: Any, count: Any) -> Any:
    """The pointer `count` elements on."""
    return pointer(pointer, types.intp), lambda _, builder, __, args: builder.gep(args[0], args[1:])


@_intrinsic
def lanes(_: Any, pointer: Any) -> Any:
    """How many elements fill a line."""
    width = _lines_of(pointer).width
    return types.intp(pointer), lambda context, *_: context.get_constant(types.intp, width)


@_intrinsic
def zero_lines(_: Any, pointer: Any, lines: Any) -> Any:
    """A vector of zeros of the pointer's type. `lines` must be a constant."""
    vector = _lines_of(pointer, lines.literal_value)
    return vector(pointer, lines), lambda context, *_: context.get_constant_null(vector)


@_intrinsic
def load(_: Any, pointer: Any, at: Any) -> Any:
    """One line, from element `at` on."""
    return _lines_of(pointer)(pointer, types.intp), _emit_load


@_intrinsic
def load_lines(_: Any, pointer: Any, at: Any, lines: Any) -> Any:
    """Several lines, in registers. `lines` is a constant power of two: others run far slower."""
    return _lines_of(pointer, lines.literal_value)(pointer, types.intp, lines), _emit_load


@_intrinsic
def gather(_: Any, pointer: Any, indices: Any, at: Any) -> Any:
    """One line of pointer[indices[at]], pointer[indices[at + 1]] and so on."""
    vector = _lines_of(pointer)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        result, first = context.get_constant_null(vector), builder.gep(args[1], [args[2]])
        for lane in map(_INT32, range(vector.width)):
            index = builder.load(builder.gep(first, [lane]))
            element = builder.load(builder.gep(args[0], [index]))
            result = builder.insert_element(result, element, lane)
        return result

    return vector(pointer, indices, types.intp), emit


@_intrinsic
def store(_: Any, pointer: Any, at: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        address = builder.bitcast(builder.gep(args[0], [args[1]]), args[2].type.as_pointer())
        builder.store(args[2], address, align=4)
        return context.get_dummy_value()

    return (
        (types.none(pointer, types.intp, vector), emit) if vector.dtype == pointer.dtype else None
    )


@_intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """`chosen` where the mask holds, else `other`. One of the two may be a scalar."""
    vector = _vector_among(chosen, other)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = _broadcast(context, builder, signature.args[1:], args[1:])
        return builder.select(args[0], *values)

    return vector(mask, chosen, other), emit


@_intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of a vector's elements."""
    return vector.dtype(vector), _emit_reduction(lambda builder, a, b: builder.fadd(a, b))


@_intrinsic
def largest(_: Any, vector: Any) -> Any:
    """The largest of a vector's elements."""
    return vector.dtype(vector), _emit_reduction(
        lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)
    )


@_intrinsic
def bits(_: Any, mask: Any) -> Any:
    """A mask of up to 64 lanes as an integer, with the first lane in the lowest bit."""

    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(mask.width)), ir.IntType(64))

    return types.int64(mask), emit


@_intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest bit that is set."""
    return word(word), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


def _lines_of(pointer: Any, lines: int = 1) -> Vector:
    return Vector(pointer.dtype, lines * LINE_BYTES * 8 // pointer.dtype.bitwidth)


def _vector_among(*kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Vector)), None)


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector = context.get_value_type(signature.return_type)
    address = builder.bitcast(builder.gep(args[0], [args[1]]), vector.as_pointer())
    return builder.load(address, align=4)


def _emit_reduction(merge: Callable[..., Any]) -> Callable[..., Any]:
    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        vector = args[0]
        while half := vector.type.count // 2:
            halves = (_shuffle(builder, vector, range(at, at + half)) for at in (0, half))
            vector = merge(builder, *halves)
        return builder.extract_element(vector, _INT32(0))

    return emit


def _shuffle(builder: Any, vector: Any, picks: Any) -> Any:
    mask = ir.Constant(ir.VectorType(_INT32, len(picks)), list(picks))
    return builder.shuffle_vector(vector, vector, mask)


def _broadcast(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    """The operands as vectors; a scalar takes the precision of the vector beside it."""
    vector = _vector_among(*kinds)

    def spread(kind: Any, value: Any) -> Any:
        scalar = context.cast(builder, value, kind, vector.dtype)
        first = builder.insert_element(context.get_constant_null(vector), scalar, _INT32(0))
        return _shuffle(builder, first, [0] * vector.width)

    return [v if k == vector else spread(k, v) for k, v in zip(kinds, values, strict=True)]


def _define(function: Any, on_floats: Any, on_integers: Any, *, compares: bool = False) -> None:
    """Teach numba a function of two vectors, or of a vector and a scalar."""

    def result_type(left: Any, right: Any) -> Any:
        vector = _vector_among(left, right)
        return Vector(types.boolean, vector.width) if vector and compares else vector

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        emit = on_floats if _vector_among(*signature.args).dtype in _FLOATS else on_integers
        return emit(builder, *_broadcast(context, builder, signature.args, args))

    extending.type_callable(function)(lambda _: result_type)
    for operands in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        extending.lower_builtin(function, *operands)(lower)


def _emit_high_product(builder: Any, left: Any, right: Any) -> Any:
    wide = ir.VectorType(_INT32, left.type.count)
    product = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.trunc(builder.lshr(product, wide([16] * wide.count)), left.type)


def _lower_abs(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    vector, value, zeros = signature.return_type, args[0], args[0].type(None)
    if vector.dtype not in _FLOATS:
        return builder.select(
            builder.icmp_signed("<", value, zeros), builder.sub(zeros, value), value
        )
    name, kind = f"llvm.fabs.v{vector.width}f{vector.dtype.bitwidth}", value.type
    fabs = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), name)
    return builder.call(fabs, args)


for _add in (operator.add, operator.iadd):
    _define(_add, partial(ir.IRBuilder.fadd, flags=_FAST), ir.IRBuilder.add)
_define(operator.sub, partial(ir.IRBuilder.fsub, flags=_FAST), ir.IRBuilder.sub)
_define(operator.mul, partial(ir.IRBuilder.fmul, flags=_FAST), ir.IRBuilder.mul)
_define(high_product, None, _emit_high_product)
for _comparison, _symbol in ((operator.lt, "<"), (operator.gt, ">")):
    _define(
        _comparison,
        lambda builder, a, b, symbol=_symbol: builder.fcmp_ordered(symbol, a, b),
        lambda builder, a, b, symbol=_symbol: builder.icmp_signed(symbol, a, b),
        compares=True,
    )
extending.type_callable(abs)(lambda _: lambda value: _vector_among(value))
extending.lower_builtin(abs, Vector)(_lower_abs)
