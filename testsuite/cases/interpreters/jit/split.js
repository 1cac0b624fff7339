// SPDX-License-Identifier: GPL-2.0-or-later
// Spends 60%, 30% and 10% of its time under three functions, and keeps the collector busy.
"use strict";
const kept = new Array(4096).fill(null);
const steps = [x => x * 31 + 7 | 0, x => x ^ x >>> 3, copy];
let state = 1;

function copy(x) {
	kept[x & 4095] = { next: () => x, text: String(x & 0xfffff) };
	return x + kept[x & 4095].text.length | 0;
}

function work(units) {
	for (let i = 0; i < units * 500; i++)
		state = steps[i % steps.length](state);
}

function sixty() { work(6); }
function thirty() { work(3); }
function ten() { work(1); }

function main() {
	for (;;) {
		sixty();
		thirty();
		ten();
	}
}

require("fs").writeFileSync("ready", "");
main();
