"""Lets an object show an attribute of one of its parts as its own."""

from typing import Generic, TypeVar, cast

T = TypeVar("T")


class FromPart(Generic[T]):
    def __init__(self, part: str) -> None:
        self._part = part

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, whole: object, owner: type) -> T:
        return cast(T, self if whole is None else getattr(getattr(whole, self._part), self._name))

    def __set__(self, whole: object, value: T) -> None:
        setattr(getattr(whole, self._part), self._name, value)
