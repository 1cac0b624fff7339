// SPDX-License-Identifier: GPL-2.0-or-later
// Zoom and search for a flame graph. A URL that ends in #search=PATTERN starts with that search.
"use strict";

const byId = (id) => document.getElementById(id);
const characterWidth = Number(byId("frames").dataset.characterWidth);
const padding = Number(byId("frames").dataset.padding);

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
const fullWidth = root && Number(root.box.getAttribute("width"));
let pattern = "";

function place(frame, x, width) {
	const room = Math.floor((width - 2 * padding) / characterWidth);
	let text = "";

	if (room >= 3) {
		const characters = Array.from(frame.name);

		text = characters.length <= room ? frame.name : characters.slice(0, room - 1).join("") + "…";
	}
	frame.box.setAttribute("x", x);
	frame.box.setAttribute("width", width);
	frame.label.setAttribute("x", x + padding);
	frame.label.textContent = text;
}

function zoom(focus) {
	const scale = fullWidth / focus.value;

	for (const frame of frames) {
		const overlaps =
			frame.start < focus.start + focus.value && focus.start < frame.start + frame.value;
		const isAncestor = overlaps && frame.depth < focus.depth;

		frame.element.classList.toggle("hidden", !overlaps);
		frame.element.classList.toggle("ancestor", isAncestor);
		if (isAncestor)
			place(frame, left, fullWidth);
		else if (overlaps)
			place(frame, left + (frame.start - focus.start) * scale, frame.value * scale);
	}
	byId("reset").classList.toggle("hidden", focus === root);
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

	pattern = text;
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
	byId("search").textContent = text ? "Clear search" : "Search";
}

function askForPattern() {
	search(prompt("Search for a name or a regular expression:", pattern) ?? pattern);
}

function onKey(event) {
	if (event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey))) {
		event.preventDefault();
		askForPattern();
	} else if (event.key === "Escape") {
		search("");
		zoom(root);
	}
}

if (root) {
	const frameAt = (event) => frameOf.get(event.target.closest("g")) ?? root;
	const showDetails = (text) => (byId("details").textContent = text);

	byId("frames").addEventListener("click", (event) => zoom(frameAt(event)));
	byId("frames").addEventListener("mouseover", (event) => showDetails(frameAt(event).details));
	byId("frames").addEventListener("mouseout", () => showDetails(""));
	byId("reset").addEventListener("click", () => zoom(root));
	byId("search").addEventListener("click", () => (pattern ? search("") : askForPattern()));
	byId("search").classList.remove("hidden");
	window.addEventListener("keydown", onKey);
	search(new URLSearchParams(location.hash.slice(1)).get("search") ?? "");
}
