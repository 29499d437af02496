"""Teaching Numba what the types in shapes.py can do. Importing this registers it all."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin, lower_constant
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    overload,
    register_model,
    typeof_impl,
)

from workbench.simulation.compiler.jit import options
from workbench.simulation.compiler.shapes import (
    LIST_HEAD,
    Constant,
    ListIteratorType,
    ListType,
    ObjectType,
    WordType,
    fits,
)

WORD = ir.IntType(64)
ADDRESS = WORD.as_pointer()
OURS = (ObjectType, ListType, WordType)


def extend(operation: Any) -> Any:
    return overload(operation, jit_options=options(inline=True), strict=False)


@register_model(ObjectType)
@register_model(ListType)
class _AddressModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ADDRESS)


@register_model(WordType)
class _WordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD)


@register_model(ListIteratorType)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("items", kind.items), ("at", types.EphemeralPointer(types.int64))])


@typeof_impl.register(Constant)
def _type_of_constant(value: Constant, context: Any) -> Any:
    return value.kind


@lower_constant(WordType)
@lower_constant(ObjectType)
def _constant(context: Any, builder: Any, kind: Any, value: Constant) -> Any:
    return _from_word(builder, kind, WORD(value.word))


def _from_word(builder: Any, kind: Any, word: Any) -> Any:
    if isinstance(kind, ObjectType | ListType):
        return builder.inttoptr(word, ADDRESS)
    if kind == types.float64:
        return builder.bitcast(word, ir.DoubleType())
    return builder.icmp_unsigned("!=", word, WORD(0)) if kind == types.boolean else word


def _to_word(builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, ObjectType | ListType):
        return builder.ptrtoint(value, WORD)
    if kind == types.float64:
        return builder.bitcast(value, WORD)
    return builder.zext(value, WORD) if kind == types.boolean else value


def _fail_if(context: Any, builder: Any, condition: Any) -> None:
    # No message is needed: the fight is played again in Python, which names the line.
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, RuntimeError)


def _slot(context: Any, builder: Any, address: Any, at: Any) -> Any:
    # A variable that was never assigned holds no address; Python would raise there too.
    _fail_if(context, builder, cgutils.is_null(builder, address))
    return builder.gep(address, [WORD(at) if isinstance(at, int) else at], inbounds=True)


def _tagged(builder: Any, access: Any, what: str) -> Any:
    """Tell LLVM that two accesses with different tags never overlap, so that spending AP does not reload Stun."""
    describe = builder.module.add_metadata
    kind = describe(
        [ir.MetaDataString(builder.module, what), describe([ir.MetaDataString(builder.module, "rules")]), WORD(0)]
    )
    access.set_metadata("tbaa", describe([kind, kind, WORD(0)]))
    return access


def _load(builder: Any, kind: Any, slot: Any, what: str, is_frozen: bool = False) -> Any:
    is_address = isinstance(kind, ObjectType | ListType)
    word = _tagged(builder, builder.load(builder.bitcast(slot, ADDRESS.as_pointer()) if is_address else slot), what)
    for promise, holds in (("invariant.load", is_frozen), ("nonnull", is_address)):
        if holds:
            word.set_metadata(promise, builder.module.add_metadata([]))
    return word if is_address else _from_word(builder, kind, word)


def _store(builder: Any, kind: Any, value: Any, slot: Any, what: str) -> None:
    _tagged(builder, builder.store(_to_word(builder, kind, value), slot), what)


# Objects


@infer_getattr
class _Attributes(AttributeTemplate):
    key = ObjectType

    def generic_resolve(self, owner: ObjectType, name: str) -> Any:
        if name not in owner.fields:
            return None
        owner.used.add(name)
        return owner.fields[name][1]


@lower_getattr_generic(ObjectType)
def _get(context: Any, builder: Any, owner: ObjectType, address: Any, name: str) -> Any:
    at, kind = owner.fields[name]
    return _load(builder, kind, _slot(context, builder, address, at), f"field {name}", owner.is_fixed(name))


@lower_setattr_generic(ObjectType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    owner = signature.args[0]
    at, kind = owner.fields[name]
    if owner.is_fixed(name):
        raise TypeError(f"{name} cannot be assigned")
    _store(builder, kind, arguments[1], _slot(context, builder, arguments[0], at), f"field {name}")


@intrinsic
def _as_word(typing: Any, value: Any) -> Any:
    return types.int64(value), lambda context, builder, signature, arguments: _to_word(builder, value, arguments[0])


@intrinsic
def at_address(typing: Any, address: Any, like: Any) -> Any:
    """The object at an address, of the same type as `like`."""
    return like(types.int64, like), lambda context, builder, signature, arguments: builder.inttoptr(
        arguments[0], ADDRESS
    )


@extend(operator.eq)
def _equal(left: Any, right: Any) -> Any:
    # Equal frozen objects are packed once, so the same address is the same value.
    if isinstance(left, ObjectType | WordType) and left == right:
        return lambda left, right: _as_word(left) == _as_word(right)
    return None


@extend(operator.ne)
def _unequal(left: Any, right: Any) -> Any:
    if isinstance(left, ObjectType | WordType) and left == right:
        return lambda left, right: _as_word(left) != _as_word(right)
    return None


@lower_builtin(operator.is_, ObjectType, ObjectType)
def _same(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.icmp_unsigned("==", *arguments)


@extend(bool)
def _truth(value: Any) -> Any:
    if isinstance(value, ListType):
        return lambda value: len(value) > 0
    return (lambda value: _as_word(value) != 0) if isinstance(value, OURS) else None


# Lists


def _length(context: Any, builder: Any, items: ListType, address: Any) -> Any:
    return _load(builder, types.int64, _slot(context, builder, address, 0), "length", items.is_frozen)


def _item(context: Any, builder: Any, items: ListType, address: Any, index: Any) -> Any:
    length = _length(context, builder, items, address)
    index = builder.select(builder.icmp_signed("<", index, WORD(0)), builder.add(index, length), index)
    _fail_if(context, builder, builder.icmp_unsigned(">=", index, length))
    return builder.gep(address, [builder.add(index, WORD(LIST_HEAD))], inbounds=True)


@intrinsic
def _count(typing: Any, items: Any) -> Any:
    return types.int64(items), lambda context, builder, signature, arguments: _length(
        context, builder, items, *arguments
    )


@intrinsic
def _read(typing: Any, items: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        slot = _item(context, builder, items, *arguments)
        return _load(builder, items.item, slot, "item", items.is_frozen)

    return items.item(items, types.int64), build


@intrinsic
def _write(typing: Any, items: Any, index: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        _store(builder, items.item, arguments[2], _item(context, builder, items, *arguments[:2]), "item")

    return types.none(items, types.int64, items.item), build


@extend(len)
def _len(items: Any) -> Any:
    return (lambda items: _count(items)) if isinstance(items, ListType) else None


@extend(operator.getitem)
def _getitem(items: Any, index: Any) -> Any:
    if isinstance(items, ListType) and isinstance(index, types.Integer):
        return lambda items, index: _read(items, index)
    return None


@extend(operator.setitem)
def _setitem(items: Any, index: Any, value: Any) -> Any:
    if isinstance(items, ListType) and not items.is_frozen and isinstance(index, types.Integer):
        return (lambda items, index, value: _write(items, index, value)) if fits(value, items.item) else None
    return None


@extend(operator.contains)
def _contains(items: Any, wanted: Any) -> Any:
    def contains(items: Any, wanted: Any) -> bool:
        for item in items:  # noqa: SIM110 (Numba has no generator expressions)
            if item == wanted:
                return True
        return False

    return contains if isinstance(items, ListType) else None


@lower_builtin("getiter", ListType)
def _walk(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    walk = context.make_helper(builder, signature.return_type)
    walk.items, walk.at = arguments[0], cgutils.alloca_once_value(builder, WORD(0))
    return walk._getvalue()


@lower_builtin("iternext", ListIteratorType)
@iternext_impl(RefType.UNTRACKED)
def _step(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    items = signature.args[0].items
    walk = context.make_helper(builder, signature.args[0], arguments[0])
    at = builder.load(walk.at)
    has_more = builder.icmp_signed("<", at, _length(context, builder, items, walk.items))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        slot = builder.gep(walk.items, [builder.add(at, WORD(LIST_HEAD))], inbounds=True)
        result.yield_(_load(builder, items.item, slot, "item", items.is_frozen))
        builder.store(builder.add(at, WORD(1)), walk.at)


@intrinsic
def room_for(typing: Any, items: Any) -> Any:
    """An empty list that could hold all of `items`, cut from scratch space that is taken back each round."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scratch = _load(builder, types.int64, _slot(context, builder, arguments[0], 1), "scratch")
        free = _slot(context, builder, builder.inttoptr(scratch, ADDRESS), 0)
        start, limit = (_load(builder, types.int64, builder.gep(free, [WORD(at)]), "free") for at in (0, 1))
        size = builder.add(_length(context, builder, items, arguments[0]), WORD(LIST_HEAD))
        end = builder.add(start, builder.mul(size, WORD(8)))
        _fail_if(context, builder, builder.icmp_unsigned(">", end, limit))
        _store(builder, types.int64, end, free, "free")
        made = builder.inttoptr(start, ADDRESS)
        _store(builder, types.int64, WORD(0), made, "length")
        _store(builder, types.int64, scratch, builder.gep(made, [WORD(1)]), "scratch")
        return made

    return (ListType(items.item, False)(items), build) if isinstance(items, ListType) else None


@intrinsic
def keep(typing: Any, kept: Any, item: Any) -> Any:
    """Append to a list from `room_for`, at most once for each item of its source."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        length = _load(builder, types.int64, arguments[0], "length")
        slot = builder.gep(arguments[0], [builder.add(length, WORD(LIST_HEAD))], inbounds=True)
        _store(builder, kept.item, arguments[1], slot, "item")
        _store(builder, types.int64, builder.add(length, WORD(1)), arguments[0], "length")

    return types.none(kept, kept.item), build
