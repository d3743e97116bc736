// The network as SVG, which can be moved and zoomed. Names only ever become text nodes.

class Drawing {
  constructor(svg, data, onPick) {
    Object.assign(this, { svg, data, onPick, nodes: [], lines: [], dragged: false });
    svg.addEventListener("pointerdown", () => { this.dragged = false; });
    svg.addEventListener("pointermove", event => {
      if (event.buttons !== 1 || !(event.movementX || event.movementY)) return;
      this.dragged = true;
      this.left += event.movementX;
      this.top += event.movementY;
      this.place();
    });
    svg.addEventListener("wheel", event => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const box = svg.getBoundingClientRect(), turn = Math.max(-30, Math.min(30, event.deltaY));
      this.zoom(Math.exp(-turn / 100), event.clientX - box.left, event.clientY - box.top);
    }, { passive: false });
    new ResizeObserver(() => this.layout && this.fit()).observe(svg);
  }

  add(tag, parent, className = "") {
    const element = parent.appendChild(document.createElementNS(this.svg.namespaceURI, tag));
    if (className) element.setAttribute("class", className);
    return element;
  }

  show(edges, found) {
    const { svg, data } = this, places = new Map(), neighbours = [];
    const placeOf = gene => {
      if (!places.has(gene)) places.set(gene, neighbours.push([]) - 1);
      return places.get(gene);
    };
    svg.replaceChildren();
    svg.classList.toggle("empty", !edges.length);
    this.lines = edges.map(edge => {
      const a = placeOf(data.source[edge]), b = placeOf(data.target[edge]);
      neighbours[a].push(b);
      neighbours[b].push(a);
      const classes = [data.weight[edge] < 0 && "negative", edge >= data.chosen && "candidate"];
      const line = this.add("line", svg, classes.filter(Boolean).join(" "));
      return { a, b, line, support: Math.min(1, data.support[edge]) };
    });
    this.nodes = [...places].map(([gene, place]) => {
      const name = data.names[gene], degree = neighbours[place].length;
      const circle = this.add("circle", svg, found.has(gene) ? "found" : "");
      this.add("title", circle).textContent = name;
      circle.addEventListener("click", () => this.dragged || this.onPick(name));
      return { place, name, degree, circle, found: found.has(gene) };
    }).sort((a, b) => b.found - a.found || b.degree - a.degree);
    this.labels = this.add("g", svg);
    this.layout = layOut(neighbours, svg.clientWidth / svg.clientHeight || 1);
    this.fit();
  }

  fit() {
    const { clientWidth: width, clientHeight: height } = this.svg, { layout } = this;
    this.scale = Math.min(130, (width - 40) / layout.width, (height - 24) / layout.height);
    this.fitted = this.scale;
    this.left = (width - this.scale * layout.width) / 2;
    this.top = (height - this.scale * layout.height) / 2;
    this.place();
  }

  zoom(factor, x = this.svg.clientWidth / 2, y = this.svg.clientHeight / 2) {
    if (this.scale * factor <= this.fitted * 1.001) return this.fit();
    this.scale *= factor;
    this.left = x + (this.left - x) * factor;
    this.top = y + (this.top - y) * factor;
    this.place();
  }

  place() {
    const { clientWidth: width, clientHeight: height } = this.svg;
    const x = this.layout.x.map(value => this.left + this.scale * value);
    const y = this.layout.y.map(value => this.top + this.scale * value);
    // The pixels from one gene to the next, if they were spread evenly.
    const room = this.scale * Math.min(1, Math.sqrt(this.layout.width * this.layout.height / x.length));
    const unit = Math.max(1.5, Math.min(5, room / 8));
    const set = (element, values) =>
      Object.entries(values).forEach(([key, value]) => element.setAttribute(key, value.toFixed(1)));
    this.svg.classList.toggle("zoomed", this.scale > this.fitted);
    for (const { a, b, line, support } of this.lines) {
      const thickness = 0.4 + 0.35 * unit * support;
      set(line, { x1: x[a], y1: y[a], x2: x[b], y2: y[b], "stroke-width": thickness });
    }
    // Label as many genes as fit without overlap; in a crowded view, only the best connected.
    const taken = [], most = room < 45 && this.nodes.length > 80 ? 20 : 200;
    this.labels.replaceChildren();
    for (const { place, name, degree, circle, found } of this.nodes) {
      const r = Math.max(found ? 4 : 0, unit * Math.min(2.5, 0.75 + 0.25 * Math.sqrt(degree)));
      set(circle, { cx: x[place], cy: y[place], r });
      const visible = x[place] > 0 && x[place] < width && y[place] > 0 && y[place] < height;
      if (!visible || taken.length >= most) continue;
      const text = name.length > 24 ? name.slice(0, 23) + "…" : name, half = 3.3 * text.length + 2;
      const centre = Math.max(half, Math.min(width - half, x[place]));
      const baseline = [y[place] - r - 3, y[place] + r + 11].find(at => at > 10 && taken.every(
        other => Math.abs(other.at - at) > 12 || Math.abs(other.centre - centre) > other.half + half));
      if (baseline === undefined) continue;
      taken.push({ centre, at: baseline, half });
      const label = this.add("text", this.labels);
      label.textContent = text;
      label.setAttribute("text-anchor", "middle");
      set(label, { x: centre, y: baseline });
    }
  }
}
