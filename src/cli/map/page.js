// The map's page. Names reach the document only as text nodes and attribute values, never as markup.

/** @typedef {{name: string, line: number, lines: number, complexity: number}} Func */
/** @typedef {{path: string, lines: number, complexity: number, churn: number, functions: Func[]}} Source */
/** @typedef {{path: string, name: string, isFolder: boolean, files: Source[], lines: number}} Part */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{name: string, start: string, files: Source[], edges: [number, number, number][], outside: [number, string][]}} */
const atlas = JSON.parse(byId("atlas").textContent ?? "");
const edges = atlas.edges.map(([from, to, count]) => ({ from: atlas.files[from], to: atlas.files[to], count }));
const VIEWS = ["folders", "dependencies", "hotspots"];
const MAX_ROWS = 100;
const MAX_MATRIX = 40;
let sortColumn = 0;

/** @param {string} tag @param {Record<string, unknown>} properties @param {(Node | string)[]} children */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const number = (/** @type {number} */ value) => value.toLocaleString("en");
const isWithin = (/** @type {string} */ path, /** @type {string} */ folder) =>
  !folder || path === folder || path.startsWith(`${folder}/`);
const filesIn = (/** @type {string} */ path) => atlas.files.filter((file) => isWithin(file.path, path));
const total = (/** @type {Source[]} */ files, /** @type {"lines" | "complexity" | "churn"} */ key) =>
  files.reduce((sum, file) => sum + file[key], 0);

function place() {
  const query = new URLSearchParams(location.hash.slice(1));
  const path = query.get("path") ?? atlas.start;
  const isFile = atlas.files.some((file) => file.path === path);
  const folder = isFile ? path.slice(0, Math.max(0, path.lastIndexOf("/"))) : path;
  return { view: query.get("view") ?? VIEWS[0], path, folder };
}

/** @param {string} path @param {string} text */
function link(path, text, view = place().view) {
  return make("a", { href: `#${new URLSearchParams({ view, path })}` }, text);
}

/** The files and folders directly in `folder`, largest first. @param {string} folder @param {Source[]} files */
function partsOf(folder, files = filesIn(folder)) {
  /** @type {Map<string, Part>} */
  const parts = new Map();
  for (const file of files) {
    const [name, ...rest] = file.path.slice(folder ? folder.length + 1 : 0).split("/");
    const path = folder ? `${folder}/${name}` : name;
    const part = parts.get(name) ?? { path, name: rest.length ? `${name}/` : name, isFolder: rest.length > 0, files: [], lines: 0 };
    part.files.push(file);
    part.lines += file.lines;
    parts.set(name, part);
  }
  return [...parts.values()].sort((a, b) => b.lines - a.lines);
}

/** Halves the list by size and the box along its longer side. @param {Part[]} parts @param {Box} box @returns {[Part, Box][]} */
function tile(parts, box) {
  if (parts.length < 2) return parts.map((part) => [part, box]);
  const all = parts.reduce((sum, part) => sum + part.lines, 0);
  let [count, lines] = [1, parts[0].lines];
  while (count < parts.length - 1 && lines + parts[count].lines / 2 < all / 2) lines += parts[count++].lines;
  const [width, height] = box.width > box.height ? [(box.width * lines) / all, 0] : [0, (box.height * lines) / all];
  const first = { ...box, width: width || box.width, height: height || box.height };
  const second = { x: box.x + width, y: box.y + height, width: box.width - width, height: box.height - height };
  return [...tile(parts.slice(0, count), first), ...tile(parts.slice(count), second)];
}

/** @param {HTMLElement} parent @param {Part[]} parts @param {number} width @param {number} height @param {boolean} isTop */
function drawTiles(parent, parts, width, height, isTop) {
  for (const [part, box] of tile(parts.filter((part) => part.lines > 0), { x: 0, y: 0, width, height })) {
    const element = isTop ? link(part.path, "") : make("div", {});
    element.className = isTop ? "tile group" : "tile";
    element.ariaLabel = part.name;
    element.title = `${part.path}: ${number(part.lines)} lines`;
    const heat = Math.min(100, (400 * total(part.files, "complexity")) / part.lines);
    const background = `color-mix(in srgb, var(--hot) ${heat ** 2 / 100}%, var(--cool))`;
    const size = { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` };
    Object.assign(element.style, size, { background });
    if (isTop && box.width > 36 && box.height > 22) element.append(make("span", {}, part.name));
    if (isTop && part.path === place().path) element.setAttribute("aria-current", "true");
    if (part.isFolder && box.width * box.height > 900) {
      drawTiles(element, partsOf(part.path, part.files), box.width, box.height, false);
    }
    parent.append(element);
  }
}

/** @param {HTMLElement} stage @param {string} folder */
function showFolders(stage, folder) {
  const tiles = make("div", { className: "tiles" });
  stage.append(make("p", {}, "Area is lines of code. The warmer a file, the more branches per line. Click to open."), tiles);
  drawTiles(tiles, partsOf(folder), tiles.clientWidth, tiles.clientHeight, true);
}

/** @param {HTMLElement} stage @param {string} folder */
function showDependencies(stage, folder) {
  const all = partsOf(folder);
  const parts = all.slice(0, MAX_MATRIX);
  const partOf = new Map(parts.flatMap((part, index) => part.files.map((file) => [file, index])));
  const between = parts.map(() => parts.map(() => /** @type {typeof edges} */ ([])));
  for (const edge of edges) {
    const [from, to] = [partOf.get(edge.from), partOf.get(edge.to)];
    if (from !== undefined && to !== undefined && from !== to) between[from][to].push(edge);
  }
  const counts = between.map((row) => row.map((cell) => cell.reduce((sum, edge) => sum + edge.count, 0)));
  // Whatever is least imported by the rest goes next, so that most imports point down the list.
  const [waiting, order] = [new Set(parts.keys()), /** @type {number[]} */ ([])];
  while (waiting.size) {
    const sum = (/** @type {(other: number) => number} */ count) => [...waiting].reduce((all, it) => all + count(it), 0);
    const share = (/** @type {number} */ part) => sum((it) => counts[it][part]) / (1 + sum((it) => counts[part][it]));
    const next = [...waiting].reduce((best, part) => (share(part) < share(best) ? part : best));
    order.push(next);
    waiting.delete(next);
  }
  const cell = (/** @type {number} */ from, /** @type {number} */ to) => {
    if (!counts[from][to]) return make("td", { className: from === to ? "self" : "" });
    const title = `${parts[from].name} imports ${parts[to].name}`;
    const rows = between[from][to].map((edge) => [make("span", {}, link(edge.from.path, edge.from.path), " → ", link(edge.to.path, edge.to.path)), edge.count]);
    const onclick = () => byId("details").replaceChildren(make("h2", {}, title), ...section("Files", rows));
    const className = order.indexOf(from) < order.indexOf(to) ? "down" : "up";
    return make("td", { className }, make("button", { title, onclick }, number(counts[from][to])));
  };
  const heading = (/** @type {number} */ part) => make("th", {}, link(parts[part].path, parts[part].name));
  const rows = order.map((from) => make("tr", {}, heading(from), ...order.map((to) => cell(from, to))));
  const cut = all.length > parts.length ? ` These are the largest ${parts.length} of ${all.length}.` : "";
  stage.append(
    make("p", {}, `A number is how often its row uses its column. Orange goes against the layers. Click a number for its files.${cut}`),
    make("table", { className: "matrix" }, make("tr", {}, make("th", {}), ...order.map(heading)), ...rows),
  );
}

/** @param {HTMLElement} stage @param {string} folder */
function showHotspots(stage, folder) {
  const importers = tally(edges.map((edge) => [edge.to.path, 1]));
  const rows = filesIn(folder).map((file) => {
    const fanIn = importers.get(file.path) ?? 0;
    const risk = Math.round(file.complexity * Math.log2(2 + file.churn) * Math.log2(2 + fanIn));
    return { file, values: [risk, file.complexity, file.lines, file.churn, fanIn] };
  });
  rows.sort((a, b) => b.values[sortColumn] - a.values[sortColumn]);
  const headings = ["Risk", "Complexity", "Lines", "Commits", "Imported by"].map((name, column) => {
    const onclick = () => {
      sortColumn = column;
      show();
    };
    return make("th", {}, make("button", { onclick }, column === sortColumn ? `${name} ▾` : name));
  });
  const shown = rows.slice(0, MAX_ROWS).map(({ file, values }) =>
    make("tr", {}, make("td", {}, link(file.path, file.path, "folders")), ...values.map((value) => make("td", {}, number(value)))));
  stage.append(
    make("p", {}, `The top ${shown.length} of ${number(rows.length)} files. Risk is complexity, raised by recent commits and by importers.`),
    make("table", { className: "list" }, make("tr", {}, make("th", {}, "File"), ...headings), ...shown),
  );
}

/** @param {[string, number][]} pairs */
function tally(pairs) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const [key, count] of pairs) sums.set(key, (sums.get(key) ?? 0) + count);
  return sums;
}

/** A heading, and rows of a name and a number, the largest first. @param {string} title @param {(Node | string | number)[][]} rows */
function section(title, rows, most = MAX_ROWS) {
  if (!rows.length) return [];
  const shown = [...rows].sort((a, b) => Number(b[1]) - Number(a[1])).slice(0, most);
  const cells = shown.map((row) => make("tr", {}, ...row.map((it) => make("td", {}, typeof it === "number" ? number(it) : it))));
  return [make("h3", {}, rows.length > most ? `${title} (top ${most} of ${number(rows.length)})` : title), make("table", {}, ...cells)];
}

/** @param {string} path */
function showDetails(path) {
  const files = filesIn(path);
  const across = (/** @type {"from" | "to"} */ inside, /** @type {"from" | "to"} */ other) => {
    const crossing = edges.filter((edge) => isWithin(edge[inside].path, path) && !isWithin(edge[other].path, path));
    return [...tally(crossing.map((edge) => [edge[other].path, edge.count]))].map(([it, count]) => [link(it, it), count]);
  };
  const functions = files.flatMap((file) => file.functions.map((it) =>
    [Object.assign(link(file.path, it.name), { title: `${file.path}:${it.line}, ${it.lines} lines` }), it.complexity]));
  const outside = atlas.outside.filter(([file]) => isWithin(atlas.files[file].path, path));
  byId("details").replaceChildren(
    make("h2", {}, path || atlas.name),
    make("p", {}, `${number(files.length)} ${files.length === 1 ? "file" : "files"}, ${number(total(files, "lines"))} lines`),
    ...section("Most complex", functions.sort((a, b) => Number(b[1]) - Number(a[1])).slice(0, 8)),
    ...section("Uses", across("from", "to"), 8),
    ...section("Used by", across("to", "from"), 8),
    ...section("Outside packages", [...tally(outside.map(([, name]) => [name, 1]))], 8),
  );
}

function show() {
  const { view, path, folder } = place();
  const steps = folder ? folder.split("/") : [];
  byId("crumbs").replaceChildren(link("", atlas.name), ...steps.flatMap((step, at) => [" / ", link(steps.slice(0, at + 1).join("/"), step)]));
  byId("tabs").replaceChildren(...VIEWS.map((name) =>
    Object.assign(link(path, name[0].toUpperCase() + name.slice(1), name), { ariaCurrent: name === view ? "page" : null })));
  byId("stage").replaceChildren();
  (view === "dependencies" ? showDependencies : view === "hotspots" ? showHotspots : showFolders)(byId("stage"), folder);
  showDetails(path);
}

byId("find").addEventListener("input", (event) => {
  const wanted = /** @type {HTMLInputElement} */ (event.target).value.toLowerCase();
  if (!wanted) return showDetails(place().path);
  const found = atlas.files.filter((file) => file.path.toLowerCase().includes(wanted));
  const rows = section("Files, by lines", found.map((file) => [link(file.path, file.path), file.lines]));
  byId("details").replaceChildren(...(found.length ? rows : [make("h2", {}, "No such file")]));
});
document.title = `${atlas.name}: map`;
addEventListener("hashchange", show);
addEventListener("resize", show);
show();
