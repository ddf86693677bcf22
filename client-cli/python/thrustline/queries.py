"""Questions about the world. The server answers between two ticks, at full precision, and each call waits for it."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _c
from ._c import ffi, lib
from ._link import Link
from .errors import BadInput, NoPath
from .records import Coordinate, Flight, Geometry, Hit, Inspection, Mechanism, Reading, Ride, Shape


@dataclass(frozen=True)
class Filter:
    """What a query may find. `tick` or `seen_by` looks back, as far as the scene's `history`."""

    layers: Iterable[str] = ()
    ignore: str | None = None  # A body to pass through.
    sensors: bool = False
    tick: float = 0
    seen_by: str | None = None


def _filter(pool: _c.Pool, only: Filter | None) -> Any:
    if only is None:
        return _c.NULL
    if not isinstance(only, Filter):
        raise BadInput(f"only must be a Filter, not {only!r:.80}")
    layers = pool.texts(only.layers, "layers")
    return pool.new("tl_client_filter *", {
        "layers": layers, "layer_count": len(layers), "ignore": pool.text(only.ignore, "ignore"),
        "sensors": bool(only.sensors), "tick": _c.number(only.tick, "tick"),
        "seen_by": pool.text(only.seen_by, "seen_by")})


def _path(origin: ArrayLike, direction: ArrayLike, distance: float) -> Any:
    return ffi.new("tl_client_path *", {"origin": _c.vector(origin, "origin"),
                                        "direction": _c.vector(direction, "direction"),
                                        "distance": _c.number(distance, "distance")})


def _read_hit(event: Any) -> Hit | None:
    found = event.answer.body
    return _c.record(Hit, event.answer, body=_c.string(found.name), id=found.id) if found.id else None


def _read_json(event: Any) -> dict[str, Any]:
    return dict(_c.from_json(event.data))


def _read_mechanisms(event: Any) -> list[Mechanism]:
    return [
        _c.record(Mechanism, each,
                  coordinates={_c.string(coordinate.name): _c.record(Coordinate, coordinate)
                               for coordinate in _c.items(each.coordinates, each.coordinate_count)},
                  constraint_forces={_c.string(placed.body.name): np.array(list(placed.constraint_force))
                                     for placed in _c.items(each.bodies, each.body_count)},
                  multipliers={_c.string(constraint.name): constraint.multiplier
                               for constraint in _c.items(each.constraints, each.constraint_count)})
        for each in _c.items(event.answer.mechanisms, event.answer.mechanism_count)]


def read_inspection(event: Any) -> Inspection:
    answer = event.answer
    rays = {_c.string(ray.ray): Reading(ray.distance, _c.string(ray.body.name), ray.body.id)
            for ray in _c.items(answer.readings, answer.reading_count)}
    return Inspection(answer.fuel if answer.has_fuel else None, rays, next(iter(_read_mechanisms(event)), None),
                      _c.record(Ride, answer.ride) if answer.ride else None)


def _copy_field(pool: _c.Pool, event: Any) -> Any:
    """The library's own lasts only until the next poll."""
    def own(pointer: Any) -> Any:
        return pool.new("char[]", ffi.string(pointer)) if pointer else pointer

    field = event.answer.field
    copy = pool.new("tl_client_field *", field[0])
    copy.parameters = parameters = pool.new("tl_client_parameter[]", _c.items(field.parameters, field.parameter_count))
    copy.potentials = potentials = pool.new("tl_client_potential[]", _c.items(field.potentials, field.potential_count))
    for parameter in parameters:
        parameter.name = own(parameter.name)
    for potential in potentials:
        potential.expression = own(potential.expression)
    return copy


class Queries:
    _link: Link

    def ray(self, origin: ArrayLike, direction: ArrayLike, distance: float = 1000,
            only: Filter | None = None) -> Hit | None:
        """The first surface on the path. A ray passes out of a shape that it starts in."""
        pool = _c.Pool()
        return self._link.ask(_read_hit, lib.tl_client_cast_ray, _path(origin, direction, distance),
                              _filter(pool, only))

    def cast(self, shape: str | Mapping[str, Any], origin: ArrayLike, direction: ArrayLike, distance: float = 1000,
             only: Filter | None = None) -> Hit | None:
        """What a moving shape, such as {"sphere": {"radius": 0.5}}, hits first."""
        pool = _c.Pool()
        return self._link.ask(_read_hit, lib.tl_client_cast_shape, _c.description(shape, "shape"),
                              _path(origin, direction, distance), _filter(pool, only))

    def overlap(self, shape: str | Mapping[str, Any], origin: ArrayLike, only: Filter | None = None) -> dict[int, str]:
        """The names of the bodies that a shape overlaps, by rising id. At most 1,000 are listed."""
        def read(event: Any) -> dict[int, str]:
            return {found.id: _c.string(found.name) for found in _c.items(event.answer.bodies, event.answer.body_count)}

        pool = _c.Pool()
        return self._link.ask(read, lib.tl_client_overlap, _c.description(shape, "shape"), _c.vector(origin, "origin"),
                              _filter(pool, only))

    def mechanism(self, name: str) -> Mechanism:
        found = self._link.ask(_read_mechanisms, lib.tl_client_list_mechanisms, _c.text(name, "name"), 0)
        if not found:
            raise _c.not_found("mechanism", name, (each.name for each in self.mechanisms()))
        return found[0]

    def outline(self) -> dict[str, Any]:
        """The scene's description, seats, keys and view."""
        return self._link.ask(_read_json, lib.tl_client_ask_outline)

    def workings(self) -> dict[str, Any]:
        """The world's `energy`, `arrows` for what pushes its bodies, and `links` for what joins them."""
        return self._link.ask(_read_json, lib.tl_client_ask_workings)

    def mechanisms(self) -> list[Mechanism]:
        found: list[Mechanism] = []
        while True:
            page, total = self._link.ask(lambda event: (_read_mechanisms(event), event.answer.total),
                                         lib.tl_client_list_mechanisms, _c.NULL, len(found))
            found += page
            if not page or len(found) >= total:
                return found

    def geometry(self, shape: Shape) -> Geometry:
        """Fetches a hull, a mesh or a heightfield."""
        def read(event: Any) -> Geometry:
            found = event.geometry
            return Geometry(_c.copy_array(found.points, np.float32, found.point_count, 3),
                            _c.copy_array(found.indices, np.uint32, found.triangle_count, 3),
                            _c.copy_array(found.heights, np.float32, found.rows, found.columns), found.spacing)

        if not isinstance(shape, Shape):
            raise BadInput(f"shape must be one of a body's shapes, not {shape!r:.80}")
        if not shape.geometry:
            raise BadInput(f"a {shape.kind} has no geometry to fetch")
        return self._link.ask(read, lib.tl_client_fetch_geometry, shape.geometry)

    def aim(self, start: ArrayLike, target: ArrayLike, seconds: float, *, body: str | None = None) -> Flight:
        """The free flight, under gravity and the potentials, that takes a center of mass to `target` in `seconds`.
        `body` is the one that will fly, which matters if it has a charge or carries a potential."""
        arguments = _c.vector(start, "start"), _c.vector(target, "target"), _c.number(seconds, "seconds")
        pool = _c.Pool()
        field = self._link.ask(functools.partial(_copy_field, pool), lib.tl_client_ask_field,
                               _c.optional_text(body, "body"))

        def solve() -> Flight:
            flight = pool.new("tl_client_flight *", {})
            status = lib.tl_client_aim(field, *arguments, flight)
            if status != lib.TL_CLIENT_AIMED:
                raise (NoPath if status == lib.TL_CLIENT_NO_PATH else BadInput)(_c.string(flight.reason))
            with ffi.gc(flight.path, _c.free) as path:
                return _c.record(Flight, flight, path=_c.copy_array(path, np.float64, flight.point_count, 3))

        return _c.interruptibly(solve)
