"""How a graph is drawn: a scene of boxes and arrows is folded to a readable size, laid out, and painted as SVG."""
