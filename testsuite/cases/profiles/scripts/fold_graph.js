// Folds the interpreter's frames away, inverts that, and leaves in the document what each view had.
/* global byId, picture */
{
	const seen = [];
	const describe = (each) =>
		`${each.firstChild.textContent.replace(/ \([^(]*$/, "")} ${each.dataset.value}`;
	const look = () => seen.push(Array.from(byId("frames").children, describe).join("; "));
	const colour = (kind) => byId(`legend-${kind}`).getAttribute("fill");

	look();
	for (const key of "fi") {
		dispatchEvent(new KeyboardEvent("keydown", { key }));
		look();
	}
	seen.push(`colours: ${new Set(["user", "script", "interpreter"].map(colour)).size}`);
	picture.append(document.createComment(`\n${seen.map((line) => `saw ${line}\n`).join("")}`));
}
