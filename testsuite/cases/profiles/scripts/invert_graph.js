// Inverts the graph and back, and leaves in the document which roots a person would have seen.
/* global byId, picture */
{
	const seen = [];
	const rows = (...depths) =>
		Array.from(byId("frames").children).filter((each) => depths.includes(Number(each.dataset.depth)));
	const titles = (elements) => elements.map((each) => each.firstChild.textContent).join("; ");
	const isInSight = (element) => {
		const box = element.querySelector("rect").getBoundingClientRect();

		return document.elementFromPoint(box.x + 1, box.y + box.height / 2)?.parentNode === element;
	};
	const look = () => seen.push(`in sight: ${titles(rows(0, 1).filter(isInSight))}`);

	look();
	byId("invert").dispatchEvent(new MouseEvent("click"));
	look();
	seen.push(`callers: ${titles(rows(2))}`);
	dispatchEvent(new KeyboardEvent("keydown", { key: "i" }));
	look();
	picture.append(document.createComment(`\n${seen.map((line) => `saw ${line}\n`).join("")}`));
}
