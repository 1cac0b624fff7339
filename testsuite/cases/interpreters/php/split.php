<?php
// SPDX-License-Identifier: GPL-2.0-or-later
// Spends 60%, 30% and 10% of its time under three functions. It runs until it is ended.
function numbers() {
	for ($i = 0; $i < 8; $i++)
		yield scramble($i);
}

function scramble($i) { return $i * 7919 % 101; }
function less($left, $right) { return $left <=> $right; }

// It enters and leaves the loop often, so that samples meet every state of that.
function work() {
	$numbers = iterator_to_array(numbers());
	usort($numbers, 'less');
}

function sixty() { work(); }
function thirty() { work(); }
function ten() { work(); }

// The first calls are slow, and would all count for one share.
for ($i = 0; $i < 40; $i++) { sixty(); thirty(); ten(); }

fseek(fopen('mark', 'w'), 1000000000);
for (;;) {
	// In a fixed order, the calls could keep time with the samples.
	$share = mt_rand(0, 9);
	$share < 6 ? sixty() : ($share < 9 ? thirty() : ten());
}
