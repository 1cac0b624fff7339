// SPDX-License-Identifier: GPL-2.0-or-later
// Zoom and search for a flame graph. A URL that ends in #search=PATTERN starts with that search.
"use strict";

const HINT = "Click a frame to zoom in; Esc resets.";
const picture = document.documentElement;
const byId = (id) => document.getElementById(id);
const characterWidth = Number(byId("frames").dataset.characterWidth);
const padding = Number(byId("frames").dataset.padding);
const gap = Number(byId("frames").dataset.gap);
const leastWidth = Number(byId("frames").dataset.leastWidth);

// In depth-first order, from the root.
const frames = Array.from(byId("frames").children, (element) => {
	const [title, box, label] = element.children;
	const summary = title.textContent.split("\n")[0];

	return {
		element,
		box,
		label,
		details: title.textContent.replace("\n", "  "),
		name: summary.slice(0, summary.lastIndexOf(" (")),
		depth: Number(element.dataset.depth),
		start: Number(element.dataset.start),
		value: Number(element.dataset.value),
	};
});
const frameOf = new Map(frames.map((frame) => [frame.element, frame]));
const root = frames[0];
const left = root && Number(root.box.getAttribute("x"));
let fullWidth;
let zoomed = root;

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

	byId("frames").addEventListener("click", (event) => zoom(frameAt(event)));
	byId("frames").addEventListener("mouseover", (event) => showDetails(frameAt(event).details));
	byId("frames").addEventListener("mouseout", () => showDetails(HINT));
	byId("reset").addEventListener("click", () => zoom(root));
	addEventListener("resize", fitWindow);
	addEventListener("scroll", () => byId("header").setAttribute("transform", `translate(0 ${scrollY})`));
	addEventListener("keydown", (event) => {
		const isFind = event.key === "f" && (event.ctrlKey || event.metaKey);

		if (isFind || (event.key === "/" && event.target !== box)) {
			event.preventDefault();
			box.focus();
		} else if (event.key === "Escape") {
			searchFor("");
			zoom(root);
		}
	});
	showDetails(HINT);
	fitWindow();
	searchFor(new URLSearchParams(location.hash.slice(1)).get("search") ?? "");
	// The roots are at the bottom, which deep stacks push out of sight.
	scrollTo(0, picture.getBoundingClientRect().height);
}

if (root)
	start();
