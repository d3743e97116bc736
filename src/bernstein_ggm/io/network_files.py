"""A network as the text of edges.csv and of a GraphML file."""

import csv
import io
import re
from html import escape

import numpy as np

from bernstein_ggm.core.arrays import Floats
from bernstein_ggm.core.network import Network
from bernstein_ggm.io.numbers import looks_numeric

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def node_names(network: Network) -> list[str]:
    return [str(name) for name in (range(network.p) if network.names is None else network.names)]


def edge_values(network: Network) -> dict[str, Floats]:
    """weight, then probability or stability."""
    columns = {
        "weight": network.weight,
        "probability": network.probability,
        "stability": network.stability,
    }
    return {name: column for name, column in columns.items() if column is not None}


def degrees(network: Network) -> list[int]:
    ends = np.concatenate([network.source, network.target]).astype(np.int64)
    return np.bincount(ends, minlength=network.p).tolist()


def edges_csv(network: Network) -> str:
    """The edges, best first. An apostrophe keeps a spreadsheet from running a name as a formula."""
    names = [
        f"'{name}" if name.startswith(("=", "+", "-", "@")) and not looks_numeric(name) else name
        for name in node_names(network)
    ]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["source", "target", *edge_values(network)])
    writer.writerows(_edge_rows(network, names))
    return text.getvalue()


def graphml(network: Network) -> str:
    """Every gene, with or without edges. Cytoscape labels nodes by `name`."""
    names = [_xml_text(name) for name in node_names(network)]
    keys = list(edge_values(network))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        '<key id="name" for="node" attr.name="name" attr.type="string"/>',
        '<key id="degree" for="node" attr.name="degree" attr.type="int"/>',
        *(f'<key id="{key}" for="edge" attr.name="{key}" attr.type="double"/>' for key in keys),
        '<graph id="network" edgedefault="undirected">',
    ]
    for name, degree in zip(names, degrees(network), strict=True):
        data = f'<data key="name">{name}</data><data key="degree">{degree}</data>'
        lines.append(f'<node id="{name}">{data}</node>')
    for source, target, *values in _edge_rows(network, names):
        data = "".join(f'<data key="{k}">{v}</data>' for k, v in zip(keys, values, strict=True))
        lines.append(f'<edge source="{source}" target="{target}">{data}</edge>')
    return "\n".join([*lines, "</graph>", "</graphml>", ""])


def _edge_rows(network: Network, names: list[str]) -> list[tuple[str, ...]]:
    ranked = network.ranked()
    ends = [[names[node] for node in end.tolist()] for end in (ranked.source, ranked.target)]
    numbers = [[f"{v:.6g}" for v in column.tolist()] for column in edge_values(ranked).values()]
    return list(zip(*ends, *numbers, strict=True))


def _xml_text(name: str) -> str:
    """XML cannot hold control characters, and reads a tab or line end in an id as a space."""
    visible = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], name)
    return re.sub("[\t\n\r]", lambda found: f"&#{ord(found[0])};", escape(visible))
