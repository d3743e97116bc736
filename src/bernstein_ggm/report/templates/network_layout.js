// Positions for a graph: each connected part by stochastic stress descent (Zheng, Pawar and
// Goodman, 2019), then the parts in rows, largest first. An edge is about one unit long.

function layOut(neighbours, aspect) {
  const x = new Float64Array(neighbours.length), y = new Float64Array(neighbours.length);
  const seen = new Set(), boxes = [];
  for (let start = 0; start < neighbours.length; start++) {
    if (seen.has(start)) continue;
    const nodes = reach(neighbours, start).order;
    nodes.forEach(node => seen.add(node));
    relax(nodes, neighbours, x, y);
    boxes.push(levelBox(nodes, x, y));
  }
  boxes.sort((a, b) => b.height - a.height);
  const area = boxes.reduce((sum, box) => sum + box.width * box.height, 0);
  const widest = boxes.reduce((most, box) => Math.max(most, box.width), 0);
  const packings = [0.8, 0.9, 1, 1.1, 1.2, 1.35, 1.5].map(
    slack => pack(boxes, Math.max(widest, slack * Math.sqrt(area * aspect))));
  const size = packing => Math.max(packing.width / aspect, packing.height);
  const best = packings.reduce((a, b) => (size(b) < size(a) ? b : a));
  boxes.forEach((box, i) => box.nodes.forEach(node => {
    x[node] += best.corners[i][0];
    y[node] += best.corners[i][1];
  }));
  return { x, y, width: best.width, height: best.height };
}

// Breadth-first search: the nodes in the order reached, and how many steps away each is.
function reach(neighbours, start) {
  const steps = new Uint16Array(neighbours.length), order = [start];
  for (const node of order) {
    for (const next of neighbours[node]) {
      if (next !== start && !steps[next]) {
        steps[next] = steps[node] + 1;
        order.push(next);
      }
    }
  }
  return { order, steps };
}

function relax(nodes, neighbours, x, y) {
  let state = 1;  // a fixed seed, so that the picture is the same every time
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const distances = nodes.map(node => reach(neighbours, node).steps);
  const order = nodes.map((_, i) => i), rounds = nodes.length > 500 ? 10 : 40;
  const longest = 2 * distances[0][nodes.at(-1)];
  nodes.forEach(node => { x[node] = random(); y[node] = random(); });
  for (let round = 0; round < rounds; round++) {
    const rate = longest ** 2 * (0.05 / longest ** 2) ** (round / (rounds - 1));
    for (let i = order.length - 1; i > 0; i--) {
      const j = Math.floor(random() * (i + 1));
      [order[i], order[j]] = [order[j], order[i]];
    }
    const shuffled = order.map(i => nodes[i]);
    for (let i = 1; i < order.length; i++) {
      const a = shuffled[i], from = distances[order[i]];
      for (let j = 0; j < i; j++) {
        const b = shuffled[j], wanted = from[b], dx = x[a] - x[b], dy = y[a] - y[b];
        const length = Math.sqrt(dx * dx + dy * dy) || 1e-6;
        const move = Math.min(1, rate / (wanted * wanted)) * (length - wanted) / (2 * length);
        x[a] -= move * dx; y[a] -= move * dy;
        x[b] += move * dx; y[b] += move * dy;
      }
    }
  }
}

// Turn a part so that its long axis lies flat, and move it into a box at the origin.
function levelBox(nodes, x, y) {
  const mean = of => nodes.reduce((sum, node) => sum + of(node), 0) / nodes.length;
  const mx = mean(node => x[node]), my = mean(node => y[node]);
  const angle = 0.5 * Math.atan2(2 * mean(node => (x[node] - mx) * (y[node] - my)),
    mean(node => (x[node] - mx) ** 2 - (y[node] - my) ** 2)) - (nodes.length < 6 ? 0.7 : 0);
  const cos = Math.cos(angle), sin = Math.sin(angle);
  nodes.forEach(n => { [x[n], y[n]] = [cos * x[n] + sin * y[n], cos * y[n] - sin * x[n]]; });
  const [width, height] = [x, y].map(axis => {
    const values = nodes.map(node => axis[node]), low = Math.min(...values);
    nodes.forEach(node => { axis[node] += 0.5 - low; });
    return Math.max(...values) - low + 1;
  });
  return { nodes, width, height };
}

// Rows of boxes; lower boxes are stacked in columns within a row.
function pack(boxes, limit) {
  let top = 0, rowHeight = 0, left = 0, columnWidth = 0, used = 0, width = 0;
  const corners = boxes.map(box => {
    if (used + box.height > rowHeight + 0.01 || left + box.width > limit) {
      left += columnWidth;
      columnWidth = used = 0;
      if (!rowHeight || left + box.width > limit) {
        top += rowHeight;
        rowHeight = box.height;
        left = 0;
      }
    }
    used += box.height;
    columnWidth = Math.max(columnWidth, box.width);
    width = Math.max(width, left + box.width);
    return [left, top + used - box.height];
  });
  return { corners, width, height: top + rowHeight };
}
