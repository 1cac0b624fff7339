// SPDX-License-Identifier: GPL-2.0-or-later
// An HTTP server, with a child process that keeps it under load until it dies.
"use strict";
const http = require("http");

function serve(request, response) {
	const id = Number(new URL(request.url, "http://localhost").searchParams.get("id"));
	const items = Array.from({ length: 50 }, (_, i) => ({ id: id + i, name: `item ${i}` }));

	response.setHeader("Content-Type", "application/json");
	response.end(JSON.stringify(items.sort((a, b) => b.id - a.id)));
}

function fetchForever(agent, id) {
	http.get({ socketPath: "socket", path: `/items?id=${id}`, agent }, response => {
		response.resume().on("end", () => fetchForever(agent, id + 1));
		if (id === 10)
			require("fs").writeFileSync("ready", "");
	}).on("error", () => fetchForever(agent, id));
}

if (process.argv[2] === "client") {
	const agent = new http.Agent({ keepAlive: true });

	process.on("disconnect", () => process.exit());
	for (let i = 0; i < 16; i++)
		fetchForever(agent, 0);
} else {
	http.createServer(serve).listen("socket", () =>
		require("child_process").fork(__filename, ["client"]));
}
