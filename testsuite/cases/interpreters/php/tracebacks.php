<?php
// SPDX-License-Identifier: GPL-2.0-or-later
// Runs real code, and at many points makes a system call and notes PHP's own view of the stack.
// Usage: tracebacks.php SCALE. It writes ./expected, in the form of frames.stp.
require __DIR__ . '/point.php';

trait Sized {
	function größe() { point(); }
}

class Base implements IteratorAggregate {
	use Sized;
	function __construct() { point(); }
	function __destruct() { point(); }
	function __get($name) { point(); }
	function __call($name, $arguments) { point(); }
	function __toString() { point(); return ''; }
	function getIterator(): Iterator { yield point(); }
	static function make() { return new static; }
}

class Derived extends Base {}

function delegate($depth) {
	point();
	if ($depth)
		yield from delegate($depth - 1);
	yield point();
}

function calls() {
	$object = Derived::make();
	$object->größe();
	$object->unknown($object->property, "$object");
	foreach ($object as $_);
	foreach (delegate(4) as $_);
	iterator_to_array(delegate(2));
	(new class { function method() { point(); } })->method();
	array_map(fn() => point(), [1, 2]);
	preg_replace_callback('/./', 'point', 'ab');
	eval('point();');
	try {
		throw new Exception;
	} catch (Exception $_) {
		point();
	} finally {
		point();
	}
	if (class_exists('Fiber', false)) {
		$fiber = new Fiber(function () { point(); Fiber::suspend(); point(); });
		$fiber->start();
		$fiber->resume();
	}
}

// Each file's code is freed before the next, which tends to get the same addresses.
function temporary_code($count) {
	for ($i = 0; $i < $count; $i++) {
		// In turn, only the file or the line differs from the last.
		$file = sprintf('%s/%05d.php', getcwd(), ($i + 1) >> 1);
		file_put_contents($file, '<?php' . str_repeat("\n", 1 + ($i >> 1) % 2) . 'point();');
		include $file;
	}
}

// Twig compiles a template to PHP. Each of its classes is loaded where it is first needed.
function library($rows) {
	extension_loaded('ctype') || dl('ctype');
	error_reporting(E_ALL & ~E_DEPRECATED);
	spl_autoload_register(function ($class) {
		point();
		require '/usr/share/php/' . strtr($class, '\\', '/') . '.php';
	});
	$twig = new Twig\Environment(new Twig\Loader\ArrayLoader([
		'base' => '{% block body %}{% endblock %}',
		'row' => '{% macro cell(x) %}{{ x|point }}{% endmacro %}{{ _self.cell(i) }}',
		'page' => '{% extends "base" %}{% block body %}{% for i in 1..rows %}' .
			'{% include "row" %}{{ [i]|map(x => x|point)|join }}{% endfor %}{% endblock %}',
	]));
	$twig->addFilter(new Twig\TwigFilter('point', 'point'));
	$twig->render('page', ['rows' => $rows]);
}

// Which call of the loop runs each frame. A function is gone before its variables are, but not its loop.
class Local {
	function __destruct() {
		file_put_contents('expected', '2000000000 fseek Local::__destruct / / ' .
			"array_map middle / array_map outer / array_map {main} / \n", FILE_APPEND);
		fseek(fopen('mark', 'w'), 2000000000);
	}
}

function inner() { $local = new Local; }
function middle() { array_map('inner', [1]); }
function outer() { array_map('middle', [1]); }

array_map('outer', [1]);
for ($i = 0; $i < 30 * $argv[1]; $i++)
	calls();
temporary_code(100 * $argv[1]);
library(500 * $argv[1]);
