<?php
// SPDX-License-Identifier: GPL-2.0-or-later
// point() makes a system call, and adds PHP's own view of the stack to ./expected.

// Each entry of a backtrace has a function, and the place from which it was called.
function note($expected) {
	static $number = 1000000000;
	$calls = debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS);
	$text = 'fseek :0|';
	foreach ($calls as $i => $call) {
		$caller = $calls[$i + 1] ?? [];
		$name = $caller['function'] ?? '{main}';
		if (in_array($name, ['eval', 'include', 'require', 'require_once']))
			$name = '{main}';
		elseif (isset($caller['class']))
			$name = strtok($caller['class'], "\0") . "::$name";
		$text .= sprintf('%s %s:%d|', $name, $call['file'] ?? '', $call['line'] ?? 0);
	}
	fwrite($expected, ++$number . " $text\n");
	return $number;
}

function point() {
	static $mark, $expected;
	$mark ??= fopen('mark', 'w');
	$expected ??= fopen('expected', 'a');
	return fseek($mark, note($expected));
}
