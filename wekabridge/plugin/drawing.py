"""The tree that Weka shows under "Visualize tree"."""

from wekabridge.data.table import Header
from wekabridge.learners.model import Model
from wekabridge.schemes.router import Routed, opinion_header


def drawing(model: Model, header: Header) -> str:
    """The router's tree or else the first member's, in GraphViz's language; empty without one."""
    path = []
    while isinstance(model, Routed) or model.parts:
        if isinstance(model, Routed):
            path.append("the router")
            header, model = opinion_header(model.names, header), model.router
        else:
            path += [f"member 1 of {len(model.parts)}"] * (len(model.parts) > 1)
            model = model.parts[0]
    graph = model.graph(header)
    if not graph or not path:
        return graph
    # A caption above the root, so that one tree is not taken for the whole model.
    opening, _, nodes = graph.partition("{")
    root = nodes.split(maxsplit=1)[0]
    return f'{opening}{{\ncaption [label="{", ".join(path)}" shape=box]\ncaption->{root}{nodes}'
