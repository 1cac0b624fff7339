// SPDX-License-Identifier: GPL-2.0-or-later
// Zoom, search, inversion and folding for a flame graph. A URL may end in #search=PATTERN, #invert,
// #fold or several of them.
"use strict";

const HINT = "Click a frame to zoom in; Esc resets.";
const picture = document.documentElement;
const byId = (id) => document.getElementById(id);
const layout = Object.fromEntries(
	Object.entries(byId("frames").dataset).map(([name, text]) => [name, Number(text)]),
);
const { characterWidth, padding, gap, leastWidth, rowHeight } = layout;
const isDifference = byId("frames").classList.contains("difference");
const frameOf = new Map();

function readFrame(element) {
	const [title, box, label] = element.children;
	const [summary, object] = title.textContent.split("\n");
	const number = (name) => Number(element.dataset[name] ?? 0);
	const frame = {
		element,
		box,
		label,
		object,
		details: title.textContent.replace("\n", "  "),
		name: summary.slice(0, summary.lastIndexOf(" (")),
		kind: element.classList[0],
		depth: number("depth"),
		start: number("start"),
		value: number("value"),
		base: number("base"),
		own: { value: number("own"), base: number("ownBase") },
	};

	frameOf.set(element, frame);
	return frame;
}

// Each list of frames is in depth-first order, from the root.
const written = Array.from(byId("frames").children, readFrame);
const canFold = written.some((frame) => frame.kind === "script");
const view = { isReversed: false, isFolded: false };
const rebuilt = new Map();
let frames = written;
let root = frames[0];
const left = root && Number(root.box.getAttribute("x"));
const labelOffset = root && root.label.getAttribute("y") - root.box.getAttribute("y");
let fullWidth;
let zoomed = root;

const isInverted = () => byId("frames").classList.contains("inverted") !== view.isReversed;

// The stacks of the graph, each as its last frame and a weight.
function listStacks() {
	const path = [];
	const stacks = [];

	for (const frame of written) {
		frame.parent = path[frame.depth - 1];
		path[frame.depth] = frame;
		frame.rest = { value: frame.value - frame.own.value, base: frame.base - frame.own.base };
		if (frame.parent) {
			frame.parent.rest.value -= frame.value;
			frame.parent.rest.base -= frame.base;
		}
	}
	for (const frame of written) {
		if (frame.own.value)
			stacks.push({ frame, ...frame.own });
		if (frame.rest.value > 0)
			stacks.push({ frame: notDrawn(frame), ...frame.rest });
	}
	return stacks;
}

// Stands for frames that are too narrow to be in the file.
function notDrawn(parent) {
	return { ...written[0], name: "[not drawn]", parent };
}

// The stack that ends at `last`, as a linked list in the order of the view. One without script
// frames is not folded, since the interpreter's file may hold a whole program.
function listOf(last) {
	let models = [];

	for (let frame = last; frame.parent; frame = frame.parent)
		models.push(frame);
	if (view.isFolded && models.some((frame) => frame.kind === "script"))
		models = models.filter((frame) => frame.kind !== "interpreter");
	if (view.isReversed)
		models.reverse();
	return models.reduce((next, model) => ({ model, next }), null);
}

// Groups a node's stacks by the frame that they are at, and moves them on to the next.
function branches(node) {
	const groups = new Map();

	for (const stack of node.stacks.filter((each) => each.list)) {
		const { model, next } = stack.list;
		const key = `${model.name}\n${model.kind}`;

		if (!groups.has(key))
			groups.set(key, { model, depth: node.depth + 1, value: 0, base: 0, stacks: [] });
		groups.get(key).value += stack.value;
		groups.get(key).base += stack.base;
		groups.get(key).stacks.push({ ...stack, list: next });
	}
	return [...groups.keys()].sort().map((key) => groups.get(key));
}

// The tree of the stacks, without nodes of less than `least`; null if it is too large.
function makeTree(stacks, least) {
	const { value, base } = written[0];
	const pending = [{ model: written[0], depth: 0, start: 0, value, base, stacks }];
	const nodes = [];

	while (pending.length) {
		const node = pending.pop();
		const children = branches(node);

		if (nodes.push(node) > layout.mostFrames)
			return null;
		children.reduce((start, child) => (child.start = start) + child.value, node.start);
		for (const child of children.reverse())
			if (child.value >= least)
				pending.push(child);
		node.stacks = null;
	}
	return nodes;
}

function changeColour(before, after) {
	const channels = (name) =>
		byId(`legend-${name}`).getAttribute("fill").match(/\w\w/g).map((hex) => parseInt(hex, 16));
	const extreme = channels(before < after ? "new" : "gone");
	const share = 1 - Math.min(before, after) / Math.max(before, after);

	return `rgb(${channels("same").map((from, i) => Math.round(from + (extreme[i] - from) * share))})`;
}

function amount({ value, base }) {
	const grouped = (number) => number.toLocaleString("en-US");
	const change = 100 * ((value - base) / base - 1);

	if (!isDifference)
		return `${grouped(value)}, ${((100 * value) / written[0].value).toFixed(2)}%`;
	return (
		`${grouped(base)} → ${grouped(value - base)}, ` +
		(base ? `${change < 0 ? "" : "+"}${change.toFixed(2)}%` : "new")
	);
}

function makeFrame(node) {
	const { model, depth, start, value, base } = node;
	const element = model.element.cloneNode(true);
	const [title, box] = element.children;

	Object.assign(element.dataset, { depth, start, value, base });
	title.textContent = `${model.name} (${amount(node)})${model.object ? "\n" + model.object : ""}`;
	if (isDifference)
		box.setAttribute("fill", changeColour(base, value - base));
	return readFrame(element);
}

function rebuild() {
	const stacks = listStacks().map((stack) => ({ ...stack, list: listOf(stack.frame) }));

	for (let least = 1; ; least = Math.max(4 * least, Math.ceil(written[0].value / 1e6))) {
		const nodes = makeTree(stacks, least);

		if (nodes)
			return Object.assign(nodes.map(makeFrame), { least });
	}
}

function framesOfView() {
	const key = JSON.stringify(view);

	if (!view.isReversed && !view.isFolded)
		return written;
	if (!rebuilt.has(key))
		rebuilt.set(key, rebuild());
	return rebuilt.get(key);
}

function hint() {
	return (
		(isInverted() ? "Inverted: leaves come first. " : "") +
		(frames.least > 1 ? `Frames of less than ${frames.least} are not drawn. ` : "") +
		HINT +
		(canFold ? ` Press f to ${view.isFolded ? "show" : "fold away"} the interpreter's own frames.` : "")
	);
}

// Puts the frames in their rows, and the roots in sight.
function arrange() {
	const rows = frames.reduce((most, frame) => Math.max(most, frame.depth + 1), 0);
	const hangs = isInverted() || rows > layout.mostStandingRows;
	const height = layout.top + rows * rowHeight + left;
	const elements = document.createDocumentFragment();

	for (const frame of frames) {
		const y = layout.top + (hangs ? frame.depth : rows - 1 - frame.depth) * rowHeight;

		frame.label.setAttribute("y", y + labelOffset);
		frame.box.setAttribute("y", y);
		elements.append(frame.element);
	}
	byId("frames").replaceChildren(elements);
	byId("invert").textContent = isInverted() ? "Roots first" : "Invert";
	byId("details").textContent = hint();
	picture.setAttribute("height", height);
	zoomed = root = frames[0];
	fitWindow();
	scrollTo(0, hangs ? 0 : height);
}

function place(frame, x, width) {
	const room = Math.floor((width - 2 * padding) / characterWidth);
	let text = "";

	if (room >= 3) {
		const characters = Array.from(frame.name);

		text = characters.length <= room ? frame.name : characters.slice(0, room - 1).join("") + "…";
	}
	frame.box.setAttribute("x", x);
	frame.box.setAttribute("width", width > 4 * gap ? width - gap : width);
	frame.label.setAttribute("x", x + padding);
	frame.label.textContent = text;
}

function zoom(target) {
	const scale = fullWidth / target.value;

	zoomed = target;
	for (const frame of frames) {
		const overlaps =
			frame.start < zoomed.start + zoomed.value && zoomed.start < frame.start + frame.value;
		const isAncestor = overlaps && frame.depth < zoomed.depth;
		const isShown = overlaps && frame.value * scale >= leastWidth;

		frame.element.classList.toggle("hidden", !isShown);
		frame.element.classList.toggle("ancestor", isAncestor);
		if (isAncestor)
			place(frame, left, fullWidth);
		else if (isShown)
			place(frame, left + (frame.start - zoomed.start) * scale, frame.value * scale);
	}
	byId("reset").classList.toggle("hidden", zoomed === root);
}

// Text such as "operator()" or "f(int" is meant literally, so a name may match either way.
function matcher(text) {
	try {
		const expression = new RegExp(text);

		return (name) => name.includes(text) || expression.test(name);
	} catch {
		return (name) => name.includes(text);
	}
}

function search(text) {
	const matches = matcher(text);
	let covered = 0;
	let reached = 0;

	for (const frame of frames) {
		const isMatch = text !== "" && frame !== root && matches(frame.name);

		frame.element.classList.toggle("match", isMatch);
		// A match above another one adds nothing to the share.
		if (isMatch && frame.start >= reached) {
			covered += frame.value;
			reached = frame.start + frame.value;
		}
	}
	byId("matched").textContent = text && `Matched: ${((100 * covered) / root.value).toFixed(2)}%`;
}

// It is made here so that a viewer without scripts shows no box that does nothing.
function addSearchBox() {
	const box = document.createElementNS("http://www.w3.org/1999/xhtml", "input");

	box.type = "search";
	box.placeholder = "Search: text or regex (press /)";
	box.addEventListener("input", () => search(box.value));
	return byId("search").appendChild(box);
}

function fitWindow() {
	picture.removeAttribute("viewBox");
	picture.setAttribute("width", "100%");
	fullWidth = picture.getBoundingClientRect().width - 2 * left;
	zoom(zoomed);
}

function start() {
	const box = addSearchBox();
	const frameAt = (event) => frameOf.get(event.target.closest("g")) ?? root;
	const showDetails = (text) => (byId("details").textContent = text);
	const searchFor = (text) => search((box.value = text));
	const wishes = new URLSearchParams(location.hash.slice(1));
	const changeView = (changes) => {
		Object.assign(view, changes);
		frames = framesOfView();
		arrange();
		search(box.value);
	};
	const invert = () => changeView({ isReversed: !view.isReversed });

	byId("frames").addEventListener("click", (event) => zoom(frameAt(event)));
	byId("frames").addEventListener("mouseover", (event) => showDetails(frameAt(event).details));
	byId("frames").addEventListener("mouseout", () => showDetails(hint()));
	byId("reset").addEventListener("click", () => zoom(root));
	byId("invert").addEventListener("click", invert);
	addEventListener("resize", fitWindow);
	addEventListener("scroll", () => byId("header").setAttribute("transform", `translate(0 ${scrollY})`));
	addEventListener("keydown", (event) => {
		const isFind = event.key === "f" && (event.ctrlKey || event.metaKey);
		const isCommand = event.target !== box && !event.ctrlKey && !event.metaKey;

		if (isFind || (event.key === "/" && event.target !== box)) {
			event.preventDefault();
			box.focus();
		} else if (event.key === "i" && isCommand) {
			invert();
		} else if (event.key === "f" && isCommand && canFold) {
			changeView({ isFolded: !view.isFolded });
		} else if (event.key === "Escape") {
			searchFor("");
			zoom(root);
		}
	});
	history.scrollRestoration = "manual";
	changeView({ isReversed: wishes.has("invert"), isFolded: canFold && wishes.has("fold") });
	searchFor(wishes.get("search") ?? "");
}

if (root)
	start();
