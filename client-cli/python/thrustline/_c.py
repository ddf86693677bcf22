"""The C library, and the conversions to and from its types. Whatever goes in is checked here."""

import dataclasses
import difflib
import json
import operator
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import cffi
import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import BadInput, NotFound

Array: TypeAlias = NDArray[np.float64]
Parameters: TypeAlias = Mapping[str, float | str]
T = TypeVar("T")

NATIVE = Path(__file__).parent / "_native"

ffi = cffi.FFI()
try:
    ffi.cdef((NATIVE / "client.i").read_text())
    lib = ffi.dlopen(str(NATIVE / "libthrustline.so"))
except OSError as failure:
    raise ImportError(f"thrustline's C library is not built, or lacks a system library: {failure}") from failure
ffi.cdef("void free(void *);")
free = ffi.dlopen(None).free
NULL = ffi.NULL


def names_of(enum: str) -> dict[int, str]:
    """Each value of a C enum by its name, so that TL_CLIENT_ROOM_ENDED is "room_ended"."""
    return {value: name.removeprefix("TL_CLIENT_").lower() for value, name in ffi.typeof(enum).elements.items()}


def not_found(kind: str, name: object, known: Iterable[str]) -> NotFound:
    names = [each for each in known if each]
    close = difflib.get_close_matches(str(name), names, 1)
    listed = ", ".join(map(repr, names[:8])) + (", ..." if len(names) > 8 else "")
    hint = f"; did you mean {close[0]!r}?" if close else f" (there are {listed or 'none'})"
    return NotFound(f"there is no {kind} {name!r}{hint}")


def interruptibly(work: Callable[[], T]) -> T:
    """Python handles Ctrl-C only between C calls, so a call that can take long runs on a thread of its own."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future.result()


# Into C


def text(value: str, what: str) -> bytes:
    if not isinstance(value, str) or "\0" in value:
        raise BadInput(f"{what} must be a string without NUL, not {value!r}")
    try:
        return value.encode()
    except UnicodeEncodeError:
        raise BadInput(f"{what} is not valid Unicode: {value!r}") from None


def optional_text(value: str | None, what: str) -> Any:
    return NULL if value is None else text(value, what)


def whole(value: int, what: str, least: int = 0, bits: int = 32) -> int:
    try:
        if least <= (result := operator.index(value)) < 1 << bits:
            return result
    except TypeError:
        pass
    raise BadInput(f"{what} must be a whole number from {least} to {(1 << bits) - 1}, not {value!r}")


def number(value: float, what: str) -> float:
    try:
        if not isinstance(value, (str, bytes)) and (result := float(value)) - result == 0:
            return result
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadInput(f"{what} must be a finite number, not {value!r}")


def positive(value: float, what: str) -> float:
    if number(value, what) <= 0:
        raise BadInput(f"{what} must be above 0, not {value!r}")
    return float(value)


def array(value: ArrayLike, shape: tuple[int, ...], what: str) -> Array:
    try:
        given = np.asarray(value)
    except ValueError:
        raise BadInput(f"{what} must have the shape {shape}, and its rows differ in length") from None
    if given.dtype.kind not in "fiub":
        raise BadInput(f"{what} must be real numbers, not {value!r:.80}")
    if given.shape != shape:
        raise BadInput(f"{what} must have the shape {shape}, not {given.shape}")
    finite = np.isfinite(given)
    if np.count_nonzero(finite) < given.size:
        place = np.argwhere(~finite)[0].tolist()
        raise BadInput(f"{what}{place} must be finite, not {given[tuple(place)]}")
    return given.astype(np.float64, order="C")


def vector(value: ArrayLike, what: str) -> list[float]:
    return list(array(value, (3,), what).tolist())


def to_json(value: object, what: str) -> bytes:
    def unwrap(item: object) -> object:
        if isinstance(item, (np.ndarray, np.generic)):
            return item.tolist()
        raise TypeError(f"it holds a {type(item).__name__}")

    try:
        return json.dumps(value, allow_nan=False, ensure_ascii=False, default=unwrap).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise BadInput(f"{what} cannot be JSON (with no NaN or infinity): {error}") from None


def description(value: str | Mapping[str, Any], what: str) -> bytes:
    """Keys of a scene file, given as YAML or as a dict."""
    return text(value, what) if isinstance(value, str) else to_json(value, what)


def parameter_texts(parameters: Parameters | None) -> list[tuple[str, str]]:
    if not isinstance(parameters, Mapping | None):
        raise BadInput(f"parameters must be a dict, not {parameters!r}")
    return [(name, value if isinstance(value, str) else repr(number(value, f"the parameter {name}")))
            for name, value in (parameters or {}).items()]


class Pool:
    """Owns what a C struct points to, which cffi would free at once. Keep it until the call has returned."""

    def __init__(self) -> None:
        self._kept: list[Any] = []

    def new(self, kind: str, value: object) -> Any:
        self._kept.append(ffi.new(kind, value))
        return self._kept[-1]

    def text(self, value: str | None, what: str) -> Any:
        return NULL if value is None else self.new("char[]", text(value, what))

    def texts(self, values: Iterable[str], what: str) -> Any:
        listed = [values] if isinstance(values, str) else values
        if not isinstance(listed, Iterable):
            raise BadInput(f"{what} must be a list of strings, not {values!r:.80}")
        return self.new("char *[]", [self.new("char[]", text(value, f"each of {what}")) for value in listed])

    def overrides(self, parameters: Parameters | None) -> dict[str, Any]:
        """The two fields by which a struct overrides a scene's parameters."""
        items = [{"name": self.text(name, "a parameter's name"), "value": self.text(value, name)}
                 for name, value in parameter_texts(parameters)]
        return {"parameters": self.new("tl_client_override[]", items), "parameter_count": len(items)}


# Out of C


def string(pointer: Any) -> str:
    return str(ffi.string(pointer), "utf-8", "replace") if pointer else ""


def from_json(pointer: Any) -> Any:
    return json.loads(string(pointer) or "null")


def copy_array(pointer: Any, dtype: type, *shape: int) -> NDArray[Any]:
    result: NDArray[Any] = np.empty(shape, dtype)
    if result.size:
        ffi.memmove(result, pointer, result.nbytes)
    return result


def items(pointer: Any, count: int) -> list[Any]:
    return [pointer[index] for index in range(count)]


def record(kind: type[T], struct: Any, /, **given: object) -> T:
    """Fills a dataclass from the struct's fields of the same names, but for those that are given."""
    def convert(value: Any) -> object:
        if not isinstance(value, ffi.CData):
            return value
        return np.array(list(value)) if ffi.typeof(value).kind == "array" else string(value)

    names = [field.name for field in dataclasses.fields(kind) if field.name not in given]
    return kind(**{name: convert(getattr(struct, name)) for name in names}, **given)
