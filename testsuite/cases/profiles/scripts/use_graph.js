// Uses the graph as a person would, and leaves what it saw in the document.
/* global byId, fullWidth, picture */
{
	const seen = [];
	const frame = (name) => frames.find((each) => each.name === name);
	const share = (name) =>
		Math.round((100 * frame(name).box.getBoundingClientRect().width) / fullWidth);
	const type = (text) => {
		document.querySelector("input").value = text;
		document.querySelector("input").dispatchEvent(new Event("input"));
		seen.push(`${text}: ${byId("matched").textContent}`);
	};

	seen.push(`whole: ${share("work")} ${share("read")}`);
	frame("work").box.dispatchEvent(new MouseEvent("click", { bubbles: true }));
	seen.push(`zoomed: ${share("work")} ${share("read")} ${share("[truncated: too-deep]")}`);
	dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
	seen.push(`reset: ${share("work")} ${share("[truncated: too-deep]")}`);
	type("^(work|read)$");
	type("f(");
	seen.push(`scripts: ${document.querySelectorAll("script").length}`);
	picture.append(document.createComment(`\n${seen.map((line) => `saw ${line}\n`).join("")}`));
}
