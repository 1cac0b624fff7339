// SPDX-License-Identifier: GPL-2.0-or-later
// Calls pread() at many points, and writes the stack that V8 reports for each to ./expected.
// It needs --expose-gc.
"use strict";
const fs = require("fs");
const vm = require("vm");

const FIRST = 1000000000;
const scale = Number(process.argv[2]);
const file = fs.openSync("/dev/null", "r"), buffer = Buffer.alloc(1);
const stacks = [];
let mask = 0, countdown = 0;

function describe(site) {
	if (site.isAsync() || !site.getLineNumber())
		return "";
	return `${site.getFunctionName() || "(anonymous)"} ` +
		`${site.getFileName() || "<anonymous>"}:${site.getLineNumber()}|`;
}

Error.stackTraceLimit = Infinity;
Error.prepareStackTrace = (error, sites) => sites.map(describe).join("");

function point() {
	fs.readSync(file, buffer, 0, 1, FIRST + stacks.length); stacks.push(Error().stack);
	return 1;
}

// Often enough that the compilers keep the call.
function sometimes() {
	return (++countdown & mask) === 0 ? point() : 0;
}

// Changing it deoptimizes the frames that depend on it, while they are on the stack.
const settings = { step: 1 };
let deoptimizeAt = -1;

function inner(x) {
	if (x === deoptimizeAt) {
		settings.step = "2";
		return point();
	}
	return sometimes() + x * settings.step;
}

class Shape {
	constructor(size) { this.size = inner(size); }
	get area() { return größe𝒳(this.size) + 1; }
}

function größe𝒳(x) {
	return inner(x);
}

const helpers = { nested: {} };
helpers.nested.inferred = function (x) {
	return [x, 1].map(y => inner(y))[0];
};

function* numbers(x) {
	yield inner(x);
}

function recurse(depth, x) {
	if (depth)
		return recurse(depth - 1, x) + inner(depth);
	return new Shape(x & 1).area + helpers.nested.inferred(x & 1);
}

function loop(count) {
	let sum = 0;
	for (let i = 0; i < count; i++) {
		sum += recurse(i % 5, i);
		if (i % 7 === 0)
			sum += numbers(0).next().value;
	}
	return sum;
}

// Each script has other names and lines, and may take the place of one that was collected. V8 has
// not yet listed the line ends of any when its first point is reached.
function replace(count) {
	const padding = ["//\n", "// \u00e9\r\n", "//\r", "// \u20ac\u2028"];
	for (let i = 0; i < count; i++) {
		const text = `${padding[i % 4].repeat(i * 997 % 20000)}(function m${i}(call) {\ncall(); })`;
		vm.runInThisContext(text, { filename: `made${i}.js`, lineOffset: i % 3 })(point);
		if (i % 8 === 7)
			global.gc();
	}
}

async function later() {
	await null;
	JSON.parse("[1]", () => point());
	eval("(function evaluated() {\n point(); })")();
}

loop(140);
mask = 255;
loop(40000 * scale);
deoptimizeAt = 3;
loop(10);
deoptimizeAt = -1;
loop(10000 * scale);
replace(24 * scale);
later().then(() => setTimeout(() => {
	point();
	fs.writeFileSync("expected", stacks.map((stack, i) => `${FIRST + i} root ${stack}\n`).join(""));
}));
