// The search, the threshold and the edge table. Edges are numbered best first; the first
// `data.chosen` of them are the network, and the rest are candidates.

const MOST_DRAWN = 1500, PAGE = 15;
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("network-data").textContent);
const lowerNames = data.names.map(name => name.toLowerCase());
const everyEdge = data.source.map((_, edge) => edge);
const drawing = new Drawing(byId("graph"), data, pick);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const collator = new Intl.Collator("en", { numeric: true });
const columns = [
  { title: "Source", of: edge => data.names[data.source[edge]] },
  { title: "Target", of: edge => data.names[data.target[edge]] },
  { title: "Weight", of: edge => data.weight[edge], number: true },
  data.measure !== "absolute weight" && {
    title: data.measure[0].toUpperCase() + data.measure.slice(1),
    of: edge => data.support[edge],
    number: true,
  },
  data.known && { title: "In reference", of: edge => (data.known[edge] ? "yes" : "no"), flag: true },
].filter(Boolean);
const state = { threshold: null, listed: [], page: 0, column: null, direction: 1 };

function pick(name) {
  byId("search").value = name;
  update();
  byId("explorer").scrollIntoView({ block: "nearest" });
}

// The genes with exactly this name or, failing that, with a name that contains it.
function matching(query) {
  const lower = query.toLowerCase(), genes = lowerNames.map((_, gene) => gene);
  const partial = genes.filter(gene => lowerNames[gene].includes(lower));
  byId("suggestions").replaceChildren(
    ...partial.slice(0, 20).map(gene => new Option(data.names[gene])));
  const exact = partial.filter(gene => data.names[gene] === query);
  const alike = partial.filter(gene => lowerNames[gene] === lower);
  return new Set([exact, alike].find(some => some.length) ?? partial);
}

function update() {
  const query = byId("search").value.trim(), found = query ? matching(query) : new Set();
  const passing = everyEdge.filter(
    edge => (state.threshold === null ? edge < data.chosen : data.support[edge] >= state.threshold));
  const touches = genes => edge => genes.has(data.source[edge]) || genes.has(data.target[edge]);
  state.listed = query ? passing.filter(touches(found)) : passing;
  // Around the genes that were found, also draw their neighbours' edges.
  const own = new Set(state.listed);
  const near = new Set(state.listed.flatMap(edge => [data.source[edge], data.target[edge]]));
  const around = query ? passing.filter(touches(near)).filter(edge => !own.has(edge)) : [];
  const drawn = [...state.listed, ...around.slice(0, 150)].slice(0, MOST_DRAWN);
  drawing.show(drawn, found);
  byId("status").textContent = status(query, found);
  sortTable();
}

function status(query, found) {
  const { listed } = state, candidates = listed.filter(edge => edge >= data.chosen).length;
  if (query && !found.size) return `No analysed gene matches “${query}”.`;
  let text = counted(listed.length - candidates, "edge");
  if (candidates) text += ` and ${counted(candidates, "candidate")}`;
  if (query) text += ` at ${found.size > 1 ? counted(found.size, "gene") : data.names[[...found][0]]}`;
  if (data.measure === "probability" && listed.length) {
    const wrong = listed.reduce((sum, edge) => sum + 1 - data.support[edge], 0);
    text += `; the model expects ${wrong.toLocaleString("en", { maximumFractionDigits: 1 })} to be false`;
  }
  text += ".";
  if (listed.length > MOST_DRAWN) {
    text += ` The best ${MOST_DRAWN.toLocaleString("en")} are drawn; search for a gene to see its own.`;
  }
  if (!listed.length && data.chosen < everyEdge.length) text += " Lower the threshold to see candidates.";
  return text;
}

function sortTable() {
  const { column, direction } = state;
  if (column) {
    const compare = column.number ? (a, b) => a - b : collator.compare;
    state.listed.sort((a, b) => direction * compare(column.of(a), column.of(b)) || a - b);
  }
  showPage(0);
}

function showPage(page) {
  const { listed } = state, start = page * PAGE, body = byId("edge-table").tBodies[0];
  state.page = page;
  body.replaceChildren();
  for (const edge of listed.slice(start, start + PAGE)) {
    const row = body.insertRow();
    if (edge >= data.chosen) Object.assign(row, { className: "candidate", title: "A candidate" });
    for (const column of columns) {
      const cell = row.insertCell(), value = column.of(edge);
      if (column.number) Object.assign(cell, { className: "number", textContent: value.toFixed(3) });
      else if (column.flag) cell.textContent = value;
      else cell.append(button(value, "gene"));
    }
  }
  const end = Math.min(start + PAGE, listed.length);
  byId("page").textContent = end ? `${start + 1}–${end} of ${listed.length.toLocaleString("en")}` : "No edges";
  byId("previous").disabled = page === 0;
  byId("next").disabled = end === listed.length;
}

function button(textContent, className = "") {
  return Object.assign(document.createElement("button"), { type: "button", textContent, className });
}

function reset() {
  const slider = byId("threshold"), { support } = data;
  const lowest = support.reduce((a, b) => Math.min(a, b), 1);
  const weakest = support.slice(0, data.chosen).reduce((a, b) => Math.min(a, b), Infinity);
  slider.min = Math.floor(100 * lowest) / 100;
  slider.max = support.reduce((a, b) => Math.max(a, b), 1);
  slider.value = data.chosen ? weakest : slider.max;
  byId("threshold-value").textContent = (data.chosen ? weakest : Number(slider.max)).toFixed(2);
  byId("search").value = "";
  state.threshold = null;
  update();
}

// A large drawing takes a moment, so it waits for a pause in typing or sliding.
let pending;
function updateSoon() {
  clearTimeout(pending);
  if (everyEdge.length < 300) update();
  else pending = setTimeout(update, 120);
}

for (const column of columns) {
  const header = byId("edge-table").tHead.rows[0], cell = document.createElement("th");
  if (column.number) cell.className = "number";
  header.appendChild(cell).appendChild(button(column.title)).addEventListener("click", () => {
    state.direction = state.column === column ? -state.direction : column.number ? -1 : 1;
    state.column = column;
    [...header.cells].forEach(other => other.removeAttribute("aria-sort"));
    cell.setAttribute("aria-sort", state.direction > 0 ? "ascending" : "descending");
    sortTable();
  });
}
byId("threshold").addEventListener("input", event => {
  state.threshold = Number(event.target.value);
  byId("threshold-value").textContent = state.threshold.toFixed(2);
  updateSoon();
});
byId("search").addEventListener("input", updateSoon);
byId("reset").addEventListener("click", reset);
byId("zoom-in").addEventListener("click", () => drawing.zoom(1.6));
byId("zoom-out").addEventListener("click", () => drawing.zoom(1 / 1.6));
byId("previous").addEventListener("click", () => showPage(state.page - 1));
byId("next").addEventListener("click", () => showPage(state.page + 1));
document.addEventListener("click", event => {
  if (event.target.matches("button.gene")) pick(event.target.textContent);
});
reset();
