"""The sizes that a layout starts from and the positions that it finds. The y axis points down."""

from typing import NamedTuple

from msgspec import Struct

Point = tuple[float, float]


class Shape(NamedTuple):
    """A box to be placed: its parent's number (-1 at the top level) and the size of its own text."""

    parent: int
    width: float
    height: float
    tree: bool
    """Whether its children hang from it as branches rather than lie inside it."""
    initial: bool


class Link(NamedTuple):
    """An arrow to be routed between two shapes, neither inside the other, and the size of its caption."""

    source: int
    target: int
    width: float
    height: float


class Plan(NamedTuple):
    """All that a layout depends on. It holds no text, so nothing that a user wrote ever reaches Graphviz."""

    shapes: tuple[Shape, ...]
    links: tuple[Link, ...]
    directed: bool
    aspect: float
    """The ratio of width to height to aim for."""


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


class Route(NamedTuple):
    """The points of a cubic spline, the tip of the arrowhead beyond its end, and the centre of the caption."""

    points: list[Point]
    tip: Point
    caption: Point


class Layout(Struct):
    """The places of some shapes and links, by their numbers, within a rectangle whose corner is the origin."""

    width: float = 0.0
    height: float = 0.0
    rectangles: dict[int, Rectangle] = {}
    routes: dict[int, Route] = {}

    def extent(self, aspect: float) -> float:
        """The height of the smallest screen, with this ratio of width to height, that shows all of it."""
        return max(self.width / aspect, self.height)

    def place(self, part: "Layout", x: float, y: float) -> None:
        """Put another layout's corner at (x, y), and grow to hold it."""
        self.width, self.height = max(self.width, x + part.width), max(self.height, y + part.height)
        for shape, (left, top, width, height) in part.rectangles.items():
            self.rectangles[shape] = Rectangle(left + x, top + y, width, height)
        for link, route in part.routes.items():
            *points, tip, caption = [(px + x, py + y) for px, py in (*route.points, route.tip, route.caption)]
            self.routes[link] = Route(points, tip, caption)
