<?php
// SPDX-License-Identifier: GPL-2.0-or-later
// A page for php-fpm, with points.
require __DIR__ . '/point.php';

class Page {
	function render() {
		array_map(fn() => point(), [1, 2]);
		return opcache_is_script_cached(__FILE__) ? 'done' : 'not cached';
	}
}

chdir($_SERVER['FOLDER']);
point();
echo (new Page)->render();
