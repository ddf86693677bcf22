"""The inputs of growth.py. Each writes a scene with `count` of something, and returns it with the ticks to run."""

import json
import math
import struct
import zlib

from scenes import ball, grid, pendulums


def write_scene(folder, scene):
    path = folder / "scene.json"
    path.write_text(json.dumps(scene))
    return path


def balls(count):
    return [{"name": f"ball{i}", "position": [x, 0, z], "shapes": [ball(1)]}
            for i, (x, z) in enumerate(grid(count, 4)[0])]


def scenery(folder, *shapes):
    return write_scene(folder, {"bodies": [{"motion": "static", "position": [0, 9 * i, 0], "shapes": [shape]}
                                           for i, shape in enumerate(shapes)]}), 1


def bodies(folder, count):
    """Bodies"""
    return write_scene(folder, {"bodies": balls(count)}), 1


def aliases(folder, count):
    """Bodies that each merge an anchor of their own"""
    path = folder / "scene.yaml"
    path.write_text("user:\n" + "".join(f"- &a{i} {{shapes: [{{sphere: {{radius: 1}}}}]}}\n" for i in range(count)) +
                    "bodies:\n" + "".join(f"- {{<<: *a{i}, position: [0, {3 * i}, 0]}}\n" for i in range(count)))
    return path, 1


def joints(folder, count):
    """Joints, in one chain"""
    links = [{"a": f"ball{i}", "b": f"ball{i + 1}", "weld": {}} for i in range(count)]
    return write_scene(folder, {"bodies": balls(count + 1), "joints": links}), 1


def spokes(folder, count):
    """Joints, all on one body"""
    links = [{"a": "ball0", "b": f"ball{i + 1}", "weld": {}} for i in range(count)]
    return write_scene(folder, {"bodies": balls(count + 1), "joints": links}), 1


def timeline(folder, count):
    """Bodies that a timeline spawns, pushes and removes, 10 a tick"""
    commands = [{"tick": i // 10 + delay, **command} for i, body in enumerate(balls(count))
                for delay, command in enumerate(({"spawn": {"body": body}},
                                                 {"force": {"body": body["name"], "world": [0, 1, 0]}},
                                                 {"remove": {"body": body["name"]}}))]
    return write_scene(folder, {"timeline": commands}), count // 10 + 3


def forces(folder, count):
    """Bodies that are all removed at once, under running forces"""
    commands = [{"tick": tick, **command} for i in range(count) for tick, command in enumerate(
        ({"force": {"body": f"ball{i}", "world": [0, 1, 0], "ticks": 9}}, {"remove": {"body": f"ball{i}"}}))]
    return write_scene(folder, {"bodies": balls(count), "timeline": commands}), 2


def templates(folder, count):
    """Templates, each with an instance"""
    return write_scene(folder, {"templates": [{"name": body["name"], "bodies": [body]} for body in balls(count)],
                                "instances": [{"template": f"ball{i}"} for i in range(count)]}), 1


def instances(folder, count):
    """Instances in a grid"""
    rows = {"count": [100, count // 100, 1], "spacing": [4, 4, 4]}
    return write_scene(folder, {"templates": [{"name": "ball", "bodies": balls(1)}],
                                "instances": [{"template": "ball", "name": "ball", "grid": rows}]}), 1


def parameters(folder, count):
    """Parameters, each in the expressions of 50 bodies"""
    sized = [{**body, "mass": f"2 * p{i % count}"} for i, body in enumerate(balls(50 * count))]
    return write_scene(folder, {"parameters": {f"p{i}": i + 1 for i in range(count)}, "bodies": sized}), 1


def mechanisms(folder, count):
    """Double pendulums"""
    return write_scene(folder, pendulums(count / 1000)), 1


def seats(folder, count):
    """Seats, each with a body"""
    owned = [{"name": f"seat{i}", "body": f"ball{i}"} for i in range(count)]
    return write_scene(folder, {"bodies": balls(count), "seats": owned}), 1


def terrain(triangles):
    """Vertices, and faces that count them from 0."""
    side = round(math.sqrt(triangles / 2))
    corners = [z * (side + 1) + x for z in range(side) for x in range(side)]
    return ([(x, (x * z % 7) / 8, z) for z in range(side + 1) for x in range(side + 1)],
            [face for i in corners for face in ((i, i + side + 1, i + 1), (i + 1, i + side + 1, i + side + 2))])


def write_obj(path, objects):
    with path.open("w") as file:
        for i, (vertices, faces) in enumerate(objects):
            file.write(f"o part{i}\n")
            file.writelines("v %r %r %r\n" % vertex for vertex in vertices)
            file.writelines("f %s\n" % " ".join(str(corner - len(vertices)) for corner in face) for face in faces)
    return path.name


def write_gltf(path, objects):
    level = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": list(range(len(objects)))}],
             "nodes": [{"name": f"part{i}", "mesh": i} for i in range(len(objects))],
             "accessors": [], "bufferViews": [],
             "meshes": [{"primitives": [{"attributes": {"POSITION": 2 * i}, "indices": 2 * i + 1}]}
                        for i in range(len(objects))]}
    data = bytearray()
    for vertices, faces in objects:
        for rows, form, keys in ((vertices, "<3f", {"componentType": 5126, "type": "VEC3", "count": len(vertices)}),
                                 (faces, "<3I", {"componentType": 5125, "type": "SCALAR", "count": 3 * len(faces)})):
            level["accessors"].append({"bufferView": len(level["bufferViews"]), **keys})
            level["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": 12 * len(rows)})
            data += b"".join(struct.pack(form, *row) for row in rows)
    path.with_suffix(".bin").write_bytes(data)
    path.write_text(json.dumps({**level, "buffers": [{"uri": path.stem + ".bin", "byteLength": len(data)}]}))
    return path.name


def stones(count):
    return [([(x, 0, z), (x + 1, 0, z), (x, 1, z), (x, 0, z + 1)], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
            for x, z in grid(count, 4)[0]]


def obj(folder, count):
    """Triangles in an OBJ file"""
    return scenery(folder, {"mesh": {"file": write_obj(folder / "level.obj", [terrain(count)])}})


def obj_parts(folder, count):
    """Objects in an OBJ file"""
    return scenery(folder, {"mesh": {"file": write_obj(folder / "level.obj", stones(count))}})


def gltf(folder, count):
    """Triangles in a glTF file"""
    return scenery(folder, {"mesh": {"file": write_gltf(folder / "level.gltf", [terrain(count)])}})


def gltf_parts(folder, count):
    """Nodes in a glTF file, each with its own mesh"""
    return scenery(folder, {"mesh": {"file": write_gltf(folder / "level.gltf", stones(count))}})


def picks(folder, count):
    """Nodes, each picked by name for a hull"""
    file = write_gltf(folder / "level.gltf", stones(count))
    return scenery(folder, *({"hull": {"file": file, "nodes": f"part{i}"}} for i in range(count)))


def props(folder, count):
    """Bodies that all name one mesh of 1,000 triangles"""
    return scenery(folder, *[{"mesh": {"file": write_obj(folder / "prop.obj", [terrain(1000)])}}] * count)


def image(folder, count):
    """Pixels in a height map"""
    side = round(math.sqrt(count))
    rows = b"".join(b"\0" + struct.pack(f">{side}H", *(x * z % 65536 for x in range(side))) for z in range(side))
    chunks = b"IHDR" + struct.pack(">IIBBBBB", side, side, 16, 0, 0, 0, 0), b"IDAT" + zlib.compress(rows, 1), b"IEND"
    (folder / "hills.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks))
    return scenery(folder, {"heightfield": {"file": "hills.png"}})


INPUTS = {write.__name__: (write, count) for write, count in (
    (bodies, 5000), (aliases, 5000), (joints, 2000), (spokes, 2000), (timeline, 3000), (forces, 3000),
    (templates, 2000), (instances, 5000), (parameters, 100), (mechanisms, 500), (seats, 400), (obj, 50000),
    (obj_parts, 2000), (gltf, 50000), (gltf_parts, 2000), (picks, 500), (props, 100), (image, 1000000))}
