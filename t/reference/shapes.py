"""Expected values for t/test-shapes.c. Needs Debian's python3-shapely and python3-scipy.

    /usr/bin/python3 -B t/reference/shapes.py [CASES OF EACH SORT] > t/reference/shapes.inc

Areas are Shapely's, volumes Qhull's, and the pairs linear_sum_assignment's. Shapes lie on a coarse grid, so that
many touch, nest, coincide, have no area, or have an IoU of exactly one half.
"""

import json
import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
import shapely
from scipy.optimize import linear_sum_assignment, linprog
from scipy.spatial import ConvexHull, HalfspaceIntersection
from scipy.spatial.transform import Rotation
from shapely.geometry import LineString, Polygon, box

from table import heading

Shape = dict[str, Any]
chance = random.Random(7)


def whole(low: int, high: int, count: int) -> list[int]:
    return [chance.randint(low, high) for _ in range(count)]


def size(count: int) -> list[int]:
    return [0 if chance.random() < 0.05 else chance.randint(3, 6) for _ in range(count)]


def a_box() -> Shape:
    return {"bbox": whole(0, 1, 2) + size(2)}


def a_region() -> Shape:
    """A box, a turned rectangle, a line, or a star that need not be convex."""
    sort = chance.random()
    if sort < 0.25:
        return a_box()
    if sort < 0.5:
        points = Rotation.from_euler("z", chance.uniform(0, 3)).apply([[-3, -2, 0], [3, -2, 0], [3, 2, 0], [-3, 2, 0]])
        return {"polygon": np.round(points[:, :2] + 3, 1).tolist()}
    if sort < 0.55:
        return {"polygon": [[0, 0], [1, 2], [3, 6]]}
    angles = [(i + chance.random() / 2) * np.pi / 3 for i in range(6)]
    radii = [chance.uniform(1.5, 4) for _ in angles]
    return {"polygon": [[round(3 + r * np.cos(a), 1), round(3 + r * np.sin(a), 1)] for r, a in zip(radii, angles)]}


def a_segment() -> Shape:
    start = chance.randint(0, 4)
    return {"start": start / 10, "end": (start + size(1)[0]) / 10}


def a_cuboid() -> Shape:
    turns = [
        {},
        {"yaw": np.pi / 2},
        {"yaw": round(chance.uniform(-3, 3), 2)},
        {"rotation": np.round(Rotation.from_quat([chance.gauss(0, 1) for _ in range(4)]).as_quat(), 3).tolist()},
    ]
    return {"center": whole(0, 1, 3), "size": size(3), **chance.choice(turns)}


def geometry(shape: Shape) -> Any:
    if "start" in shape:
        return LineString([(shape["start"], 0), (shape["end"], 0)])
    if "polygon" in shape:
        return Polygon(shape["polygon"])
    x, y, width, height = shape["bbox"]
    return box(x, y, x + width, y + height)


def half_spaces(cuboid: Shape) -> np.ndarray:
    yaw = Rotation.from_euler("z", cuboid.get("yaw", 0))
    axes = (Rotation.from_quat(cuboid["rotation"]) if "rotation" in cuboid else yaw).as_matrix().T
    normals = np.vstack([axes, -axes])
    return np.column_stack([normals, -normals @ cuboid["center"] - np.tile(cuboid["size"], 2) / 2])


def common_volume(a: Shape, b: Shape) -> float:
    spaces = np.vstack([half_spaces(a), half_spaces(b)])
    ball = linprog([0, 0, 0, -1], np.column_stack([spaces[:, :3], np.ones(12)]), -spaces[:, 3], bounds=(None, None))
    return ConvexHull(HalfspaceIntersection(spaces, ball.x[:3]).intersections).volume if ball.x[3] > 1e-9 else 0


def measure(shape: Shape) -> float:
    if "size" in shape:
        return float(np.prod(shape["size"]))
    return geometry(shape).length if "start" in shape else geometry(shape).area


def iou(a: Shape, b: Shape) -> float:
    if a["label"] != b["label"] or measure(a) * measure(b) == 0:
        return float(a == b)
    if "size" in a:
        common = common_volume(a, b)
    else:
        both = geometry(a).intersection(geometry(b))
        common = both.length if "start" in a else both.area
    return common / (measure(a) + measure(b) - common)


def loss(a: list[Shape], b: list[Shape], least: float) -> float:
    ious = np.array([[iou(left, right) for right in b] for left in a])
    allowed = ious >= least - 1e-12
    chosen = linear_sum_assignment(allowed * (ious + 1e-9), maximize=True)
    return 1 - (allowed * ious)[chosen].sum() / (len(a) + len(b) - allowed[chosen].sum())


def label(make: Callable[[], Shape], most: int) -> list[Shape]:
    return [{"label": chance.choice("aaaaab"), **make()} for _ in range(chance.randint(1, most))]


def literal(shapes: list[Shape]) -> str:
    return '"' + json.dumps(shapes, separators=(",", ":")).replace('"', "'") + '"'


heading("shapes.py", f"Shapely {shapely.__version__} and SciPy {scipy.__version__}")
print("\nstatic const struct loss_case loss_cases[] = {")
SORTS = [(a_box, "REGIONS", 6), (a_region, "REGIONS", 3), (a_segment, "SEGMENTS", 6), (a_cuboid, "OBJECTS3D", 3)]
for make, family, most in SORTS:
    for _ in range(int(sys.argv[1]) if sys.argv[1:] else 40):
        a, b = label(make, most), label(make, most)
        b += a[:1] * (chance.random() < 0.2)
        want = loss(a, b, 0.25 if make is a_cuboid else 0.5)
        print(f"\t{{ LT_{family}, {float(want)!r}, {literal(a)}, {literal(b)} }},")
print("};")
