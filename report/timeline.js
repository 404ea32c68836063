// Draws the timeline and the map of blocks. trace_report.cpp describes the data. Times are in ns.
'use strict';

const element = (id) => document.getElementById(id);
const about = JSON.parse(element('about').textContent);
const total = about.seconds * 1e9;
const [xEdges, yEdges] = about.edges;
const view = {from: 0, to: total};
const LABELS = 120, AXIS = 24, ROW = about.rows.length > 40 ? 13 : 24, COPY_COLOUR = '#5b6775';

const rows = JSON.parse(element('events').textContent).map((events, index) => {
  const count = events.length / 5;
  const start = new Float64Array(count), end = new Float64Array(count);
  const busyBefore = new Float64Array(count + 1);
  for (let n = 0, time = 0; n < count; ++n) {
    start[n] = time += events[5 * n];
    end[n] = time += events[5 * n + 1];
    busyBefore[n + 1] = busyBefore[n] + events[5 * n + 1];
  }
  return {...about.rows[index], count, start, end, busyBefore, events};
});
const workers = [...new Set(rows.map((row) => row.worker).filter(Boolean))];

const codeletColour = (index) => about.colours[index % about.colours.length];
const workerColours = workers.map((name) => {
  const number = Number(name.match(/\d*$/)[0]);
  return name.startsWith('cuda') ? `hsl(${20 + number * 37 % 40} 90% ${48 + number * 13 % 25}%)` :
                                   `hsl(${160 + number * 53 % 140} 55% ${40 + number * 23 % 35}%)`;
});

function withUnit(value, base, units, digits = 3) {
  let unit = 0;
  for (; value >= base && unit + 1 < units.length; ++unit) value /= base;
  return `${Number(value.toPrecision(digits))} ${units[unit]}`;
}
const timeText = (time, digits) => withUnit(time, 1000, ['ns', 'µs', 'ms', 's'], digits);

function firstEndingAfter(row, time) {
  let low = 0;
  for (let high = row.count; low < high;) {
    const middle = (low + high) >> 1;
    if (row.end[middle] > time) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

function freshContext(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext('2d');
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '12px system-ui, sans-serif';
  context.textBaseline = 'middle';
  return context;
}

function fill(context, colour, ...rectangle) {
  context.fillStyle = colour;
  context.fillRect(...rectangle);
}

// The timeline

const timeline = element('timeline');
const perPixel = () => (view.to - view.from) / (timeline.clientWidth - LABELS);
const timeAt = (x) => view.from + (x - LABELS) * perPixel();

/** Takes time in proportion to the pixels, however many events they hold. */
function drawRow(context, row, top) {
  const scale = perPixel(), height = ROW - 4;
  const xOf = (time) => LABELS + (Math.min(Math.max(time, view.from), view.to) - view.from) / scale;
  for (let n = firstEndingAfter(row, view.from); n < row.count && row.start[n] < view.to;) {
    const colour = row.isLink ? COPY_COLOUR : codeletColour(row.events[5 * n + 2]);
    const left = xOf(row.start[n]), width = xOf(row.end[n]) - left;
    if (width >= 1) {
      fill(context, colour, left, top, width > 4 ? width - 0.5 : width, height);
      ++n;
      continue;
    }
    const next = Math.max(n + 1, firstEndingAfter(row, row.start[n] + scale));
    const across = Math.max(1, xOf(row.end[next - 1]) - left);
    const share = Math.min(1, (row.busyBefore[next] - row.busyBefore[n]) / (scale * across));
    const tall = Math.max(1, share * height);
    fill(context, colour, left, top + height - tall, across, tall);
    n = next;
  }
}

function drawTimeline() {
  const width = timeline.clientWidth, height = AXIS + ROW * rows.length;
  const context = freshContext(timeline, width, height);
  const rough = 130 * perPixel(), power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  for (let tick = Math.ceil(view.from / step); tick * step <= view.to; ++tick) {
    const x = LABELS + (tick * step - view.from) / perPixel();
    fill(context, '#dde3ea', x, 4, 1, height);
    context.fillStyle = '#1d2733';
    context.fillText(timeText(tick * step, 12), x + 4, 11);
  }
  rows.forEach((row, index) => {
    context.fillStyle = '#1d2733';
    context.fillText(row.name, 0, AXIS + ROW * (index + 0.5) - 2, LABELS - 6);
    drawRow(context, row, AXIS + ROW * index);
  });
}

function describeEvent(x, y) {
  const row = rows[Math.floor((y - AXIS) / ROW)];
  if (!row || x < LABELS) return '';
  let n = firstEndingAfter(row, timeAt(x));
  if (!(row.start[n] <= timeAt(x + 2))) --n;
  if (!(row.end[n] >= timeAt(x - 2))) return '';
  const [, length, what, first, second] = row.events.slice(5 * n, 5 * n + 5);
  const when = `${row.name}, at ${timeText(row.start[n], 7)} for ${timeText(length)}`;
  if (!row.isLink) return `${about.codelets[what]}\nblock ${first}, step ${second}\n${when}`;
  return `${about.data[what]}\n${withUnit(first, 1024, ['B', 'KiB', 'MiB', 'GiB'])}\n${when}`;
}

// The map

const map = element('map');
const across = yEdges.length - 1;
const mapScale = Math.min(440 / xEdges.at(-1), 900 / yEdges.at(-1));
let tasksOf = new Map();  // by block, the tasks in view of each worker

function drawMap() {
  tasksOf = new Map();
  for (const row of rows.filter((row) => row.worker)) {
    const worker = workers.indexOf(row.worker);
    for (let n = firstEndingAfter(row, view.from); n < row.count && row.start[n] < view.to; ++n) {
      const block = row.events[5 * n + 3];
      if (!tasksOf.has(block)) tasksOf.set(block, new Uint32Array(workers.length));
      ++tasksOf.get(block)[worker];
    }
  }
  const size = [yEdges, xEdges].map((edges) => Math.ceil(mapScale * edges.at(-1)));
  const context = freshContext(map, ...size);
  fill(context, '#eef1f5', 0, 0, ...size);
  for (const [block, tasks] of tasksOf) {
    const side = (edges, row) => [edges[row], edges[row + 1] - edges[row]].map((n) => n * mapScale);
    const [top, height] = side(xEdges, Math.floor(block / across));
    let [left, width] = side(yEdges, block % across);
    const gap = Math.min(2, width / 6, height / 6), sum = tasks.reduce((a, b) => a + b);
    tasks.forEach((count, worker) => {
      const part = (width - gap) * count / sum;
      if (count > 0) fill(context, workerColours[worker], left, top, part, height - gap);
      left += part;
    });
  }
}

function describeBlock(x, y) {
  const rowAt = (edges, pixel) => edges.findIndex((edge) => edge * mapScale > pixel) - 1;
  const i = rowAt(xEdges, y), j = rowAt(yEdges, x), block = i * across + j;
  if (i < 0 || j < 0) return '';
  const lines = [...tasksOf.get(block) ?? []].flatMap(
      (count, worker) => count > 0 ? [`${workers[worker]}: ${count} tasks`] : []);
  const range = (edges, row) => `${edges[row]} to ${edges[row + 1] - 1}`;
  return [`block ${block}: i ${range(xEdges, i)}, j ${range(yEdges, j)}`, ...lines].join('\n');
}

// The controls

let mapTimer;

function show(from, span) {
  view.from = Math.min(Math.max(from, 0), total - span);
  view.to = view.from + span;
  drawTimeline();
  clearTimeout(mapTimer);
  mapTimer = setTimeout(drawMap, 100);
}

function zoom(factor, centre = (view.from + view.to) / 2) {
  const before = view.to - view.from, span = Math.min(total, Math.max(1000, before * factor));
  show(centre - (centre - view.from) * span / before, span);
}

function explainOnHover(canvas, describe) {
  const tip = element('tip');
  canvas.addEventListener('pointerleave', () => tip.hidden = true);
  canvas.addEventListener('pointermove', (event) => {
    tip.textContent = describe(event.offsetX, event.offsetY);
    tip.hidden = !tip.textContent;
    const within = (pointer, room, size) => `${Math.min(pointer + 14, room - size - 20)}px`;
    tip.style.left = within(event.clientX, innerWidth, tip.offsetWidth);
    tip.style.top = within(event.clientY, innerHeight, tip.offsetHeight);
  });
}

function listColours(id, names, colourOf) {
  names.forEach((name, index) => {
    const item = document.createElement('span'), swatch = document.createElement('i');
    swatch.style.background = colourOf(index);
    item.append(swatch, name);
    element(id).append(item);
  });
}

timeline.addEventListener('wheel', (event) => {
  if (event.offsetX < LABELS) return;
  event.preventDefault();
  zoom(Math.exp(event.deltaY / 300), timeAt(event.offsetX));
}, {passive: false});
timeline.addEventListener('pointerdown', (event) => timeline.setPointerCapture(event.pointerId));
timeline.addEventListener('pointermove', (event) => {
  if (event.buttons) show(view.from - event.movementX * perPixel(), view.to - view.from);
});
element('in').onclick = () => zoom(1 / 4);
element('out').onclick = () => zoom(4);
element('all').onclick = () => show(0, total);
addEventListener('resize', drawTimeline);
explainOnHover(timeline, describeEvent);
explainOnHover(map, describeBlock);
listColours('codelets', about.codelets, codeletColour);
listColours('workers', workers, (index) => workerColours[index]);
drawMap();
drawTimeline();
