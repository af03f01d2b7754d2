"""Making instances of the user's classes: enums, named tuples, dataclasses and the rest."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from cgt.compiler.library.dispatch import dispatch, has_class
from cgt.compiler.library.iteration import to_tuple, unpack
from cgt.compiler.runtime import objects, tables
from cgt.compiler.runtime import words as w
from cgt.compiler.state.boxing import box, new_object, object_type
from cgt.compiler.state.classes import Layout, is_value_class, is_written, members_of, own
from cgt.compiler.state.constants import Sentinel
from cgt.compiler.state.context import Context
from cgt.compiler.state.types import ObjectType, bits
from cgt.compiler.state.values import NONE, Compound, Object, Static, Value, is_constant


def layout_for(cx: Context, cls: type) -> Layout:
    layout = cx.world.layout(cls)
    if layout is None:
        cx.refuse(f"objects of type {cls.__name__} do not compile")
    return layout


def construct(
    cx: Context, cls: Any, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value:
    layout = layout_for(cx, cls)
    if issubclass(cls, enum.Enum) and len(arguments) == 1 and not keywords:
        return _member(cx, cls, arguments[0])
    if cls is slice and not keywords and 0 < len(arguments) <= 3:
        given = [NONE, *arguments] if len(arguments) == 1 else arguments
        return cx.compound([*given, NONE][:3], slice)
    if type(cls).__call__ is not type.__call__:
        cx.refuse(f"making a {cls.__name__} in this way does not compile")
    if layout.kind == w.TUPLE:
        named = _bind(cx, cls.__new__, arguments, keywords)
        defaults = inspect.signature(cls.__new__).parameters
        names = layout.fields
        return cx.compound([named.get(n) or cx.lift(defaults[n].default) for n in names], cls)
    initialiser = own(cls, "__init__")
    author = next(base for base in cls.__mro__ if "__init__" in vars(base))
    if (attrs.has(author) or dataclasses.is_dataclass(author)) and not is_written(initialiser):
        return _generated(cx, cls, author, _bind(cx, initialiser, arguments, keywords))
    instance = _on_heap(cx, cls, {})
    if is_written(initialiser):
        cx.call(initialiser, instance, *arguments, **keywords)
    else:
        cx.ir.trap_if(len(arguments) + len(keywords), f"{cls.__name__} takes no arguments")
    return instance


def _member(cx: Context, cls: Any, value: Value) -> Value:
    try:
        members = {key: one for one in members_of(cls) for key in (one.value, one)}
    except TypeError:
        cx.refuse(f"the values of {cls.__name__} are not hashable")
    if is_constant(value):
        with contextlib.suppress(KeyError, TypeError):
            return cx.lift(members[cx.constant(value)])
    word = cx.run(tables.get, cx.constants.word(members), box(cx, value), w.ABSENT, catchable=False)
    is_missing = cx.ir.compare("eq", word, w.ABSENT)
    if is_written(own(cls, "_missing_").__func__) or issubclass(cls, enum.Flag):
        cx.ir.trap_if(is_missing, f"making a new member of {cls.__name__} does not compile")
    cx.throw_if(is_missing, ValueError, f"{cls.__name__} has no member of that value")
    return cx.unboxed(word, cx.constants.type_of_values(members))


def of_member(cx: Context, member: Value, cls: Any, read: Callable[[Any], Any]) -> Value:
    """Return something that is true of an enum's member, from a table of them all."""
    if is_constant(member):
        return cx.lift(read(cx.constant(member)))
    ir, word, table = cx.ir, box(cx, member), Static([read(one) for one in members_of(cls)])
    if issubclass(cls, int | str):
        found = cx.run(tables.get, cx.constants.word(dict(zip(cls, table.obj, strict=True))), word)
    else:
        index = ir.op(
            "ashr", ir.op("sub", word, cx.world.symbol(members_of(cls)[0])), w.SYMBOL_NUMBER
        )
        found = cx.run(objects.item, box(cx, table), index)
    return cx.unboxed(found, object_type(cx, table).item)


def _bind(
    cx: Context, method: Any, arguments: Sequence[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    try:
        return inspect.signature(method).bind(None, *arguments, **keywords).arguments
    except TypeError:
        cx.ir.trap("an object is made with the wrong arguments")


def _generated(cx: Context, cls: Any, author: Any, given: dict[str, Value]) -> Value:
    """Do what the ``__init__`` that dataclasses or attrs wrote does."""
    is_attrs = attrs.has(author)
    fields = (_attrs_fields if is_attrs else _dataclass_fields)(cx, author, given)
    hook = "__attrs_post_init__" if is_attrs else "__post_init__"
    finish = own(author, hook) and own(cls, hook)
    layout = layout_for(cx, cls)
    is_whole = finish is None and fields.keys() == set(layout.fields)
    if layout.is_frozen and is_value_class(layout) and is_whole:
        instance: Value = cx.compound([fields[name] for name in layout.fields], cls)
    else:
        instance = _on_heap(cx, cls, fields)
    for field in attrs.fields(author) if is_attrs else ():
        if field.validator is not None:
            cx.call(field.validator, instance, Static(field), fields[field.name])
    if finish is not None:
        cx.call(finish, instance)
    return instance


def _dataclass_fields(cx: Context, cls: Any, given: dict[str, Value]) -> dict[str, Value]:
    declared, fields = dataclasses.fields(cls), {}
    parameters = list(inspect.signature(cls.__init__).parameters)[1:]
    if set(parameters) - {field.name for field in declared}:
        cx.refuse(f"the InitVar of {cls.__name__} does not compile")
    for field in declared:
        if field.init and field.name in given:
            fields[field.name] = given[field.name]
        elif field.default_factory is not dataclasses.MISSING:
            fields[field.name] = cx.call(field.default_factory)
        elif field.default is not dataclasses.MISSING:
            fields[field.name] = cx.lift(field.default)
    return fields


def _attrs_fields(cx: Context, cls: Any, given: dict[str, Value]) -> dict[str, Value]:
    fields: dict[str, Value] = {}
    if hasattr(cls, "__attrs_pre_init__"):
        cx.refuse(f"the __attrs_pre_init__ of {cls.__name__} does not compile")
    for field in attrs.fields(cls):
        default: Any = field.default
        if field.init and field.alias in given:
            value = given[field.alias]
        elif default is attrs.NOTHING:
            continue
        elif type(default).__name__ != "Factory":
            value = cx.lift(default)
        elif default.takes_self:
            value = cx.call(default.factory, _on_heap(cx, cls, fields))
        else:
            value = cx.call(default.factory)
        fields[field.name] = value if field.converter is None else cx.call(field.converter, value)
    return fields


def _on_heap(cx: Context, cls: type, fields: dict[str, Value]) -> Object:
    layout = layout_for(cx, cls)
    words = [box(cx, fields.get(name) or _of_class(cls, name)) for name in layout.fields]
    pointer = new_object(cx, cx.world.header(cls), words)
    cx.run(objects.set_length, pointer, layout.compared)
    return Object(pointer, ObjectType(bits(w.RECORD), None, cls), cx.now())


def _of_class(cls: type, name: str) -> Value:
    """Return what an attribute is until an instance has its own."""
    found = inspect.getattr_static(cls, name, Sentinel.ABSENT)
    is_there = any(name in vars(base) for base in cls.__mro__)
    return Static(found if is_there and not hasattr(type(found), "__get__") else Sentinel.ABSENT)


def field_of(cx: Context, owner: Value, cls: type, name: str) -> Value:
    if isinstance(owner, Static):
        return cx.lift(getattr(owner.obj, name))
    index = layout_for(cx, cls).fields.index(name)
    if isinstance(owner, Compound):
        return owner.items[index]
    assert isinstance(owner, Object)
    if issubclass(cls, tuple):
        return cx.unboxed(cx.run(objects.item, owner.word, index), owner.type.item)
    return Object(cx.run(objects.field, owner.word, index, catchable=False))


def make(cx: Context, cls: Static, items: Value, /) -> Value:
    """Translate a named tuple's ``_make``."""
    given, count = to_tuple(cx, items), len(layout_for(cx, cls.obj).fields)
    size = len(given.items) if isinstance(given, Compound) else cx.run(objects.size, box(cx, given))
    cx.ir.trap_if(cx.ir.compare("ne", size, count), "an object is made with the wrong arguments")
    return cx.compound(unpack(cx, given, count), cls.obj)


def replace(cx: Context, original: Value, /, **changes: Value) -> Value:
    """Translate ``_replace``, ``dataclasses.replace`` and ``attrs.evolve``."""

    def changed(owner: Value, cls: Any) -> Value:
        if issubclass(cls, tuple):
            names = {name: name for name in layout_for(cx, cls).fields}
        elif attrs.has(cls):
            names = {field.alias: field.name for field in attrs.fields(cls) if field.init}
        else:
            names = {field.name: field.name for field in dataclasses.fields(cls) if field.init}
        kept = {
            key: field_of(cx, owner, cls, name) for key, name in names.items() if key not in changes
        }
        return construct(cx, cls, [], kept | changes)

    def has_fields(cls: type) -> bool:
        return issubclass(cls, tuple) or attrs.has(cls) or dataclasses.is_dataclass(cls)

    return dispatch(cx, original, has_fields, changed, lambda: cx.ir.trap("a value has no fields"))


def as_tuple(is_record: Callable[[type], bool], cx: Context, record: Value, /) -> Value:
    """Translate ``astuple``, where there is nothing inside the fields for it to convert."""

    def is_atom(cls: type) -> bool:
        return cls in (int, bool, str, type(None)) or issubclass(cls, enum.Enum)

    def opened(owner: Value, cls: Any) -> Value:
        declared = attrs.fields(cls) if attrs.has(cls) else dataclasses.fields(cls)
        values = [field_of(cx, owner, cls, field.name) for field in declared]
        for value in values:
            is_nested = cx.ir.negate(has_class(cx, value, is_atom))
            cx.ir.trap_if(is_nested, "astuple() does not compile for fields that are nested")
        return cx.compound(values)

    return dispatch(cx, record, is_record, opened, lambda: cx.ir.trap("a value has no fields"))
