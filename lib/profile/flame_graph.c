// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A flame graph as one SVG file. It is complete without its script, which adds zooming and
 * searching. Names appear only as escaped text, never in the script or in an attribute.
 */
#include "lib/profile/profile.h"

#include <inttypes.h>
#include <libiberty/hashtab.h>
#include <string.h>

#include "lib/util/cleanup.h"

#define WIDTH 1200
#define MARGIN 10
#define ROW_HEIGHT 17
#define HEADER_HEIGHT 74
#define LEGEND_WIDTH 262
#define GAP 1 /* between frames */
#define CHARACTER_WIDTH 6.7
#define LABEL_PADDING 3
#define LEAST_WIDTH 0.1	  /* narrower frames show only after zooming */
#define MOST_FRAMES 30000 /* more make a browser slow */

extern const char flame_graph_script[];
__asm__(".pushsection .rodata\n"
	"flame_graph_script: .incbin \"lib/profile/flame_graph.js\"\n"
	".byte 0\n"
	".popsection");

static const char style[] =
	"text, input { font: 11px 'DejaVu Sans Mono', Menlo, Consolas, monospace; fill: #1b1b1b }\n"
	"input { box-sizing: border-box; width: 100%; height: 22px }\n"
	"#heading { font-size: 16px; font-weight: bold }\n"
	"#frames g, #reset { cursor: pointer }\n"
	"#frames text { pointer-events: none }\n"
	"#frames g:hover rect { stroke: #000 }\n"
	"#frames .match rect { fill: #7a3fc4 }\n"
	"#frames .match text, #frames .truncated text { fill: #fff }\n"
	"#frames .ancestor { opacity: 0.55 }\n"
	"#reset { fill: #0a58b0; text-decoration: underline }\n"
	".hidden { display: none }\n";

/* Each frame's colour lies between the two, by its name. */
static const struct palette {
	uint8_t from[3], to[3];
} palettes[FRAME_KINDS] = {
	[FRAME_USER] = { { 244, 150, 96 }, { 250, 212, 112 } },
	[FRAME_KERNEL] = { { 120, 170, 230 }, { 170, 212, 240 } },
	[FRAME_KEY] = { { 206, 206, 206 }, { 222, 222, 222 } },
	[FRAME_TRUNCATED] = { { 190, 30, 45 }, { 190, 30, 45 } },
};

struct graph {
	const struct profile *profile;
	struct buffer *output;
	uint64_t total;
	uint64_t least; /* narrower frames are left out */
	size_t depth, omitted;
};

static void put_escaped(struct buffer *output, const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (strchr("<>&\"'", text[i]))
			buffer_printf(output, "&#%d;", text[i]);
		else
			buffer_putc(output, text[i]);
	}
}

static void put_grouped(struct buffer *output, uint64_t number)
{
	uint64_t scale = 1;

	while (number / scale >= 1000)
		scale *= 1000;
	buffer_printf(output, "%" PRIu64, number / scale);
	while ((scale /= 1000))
		buffer_printf(output, ",%03" PRIu64, number / scale % 1000);
}

/* How many bytes the first `count` characters take. */
static size_t prefix_length(const char *text, size_t count)
{
	size_t length = 0;

	while (text[length] && ((text[length] & 0xc0) == 0x80 || count--))
		length++;
	return length;
}

static void put_label(struct buffer *output, const char *name, double width)
{
	double room = (width - 2 * LABEL_PADDING) / CHARACTER_WIDTH;

	if (room < 3)
		return;

	bool fits = !name[prefix_length(name, (size_t)room)];

	put_escaped(output, name, prefix_length(name, (size_t)room - !fits));
	buffer_puts(output, fits ? "" : "…");
}

static void put_fill(struct buffer *output, enum frame_kind kind, const char *name)
{
	const struct palette *palette = &palettes[kind];
	int blend = (int)(htab_hash_string(name) % 101);

	buffer_puts(output, " fill=\"#");
	for (int i = 0; i < 3; i++)
		buffer_printf(output, "%02x",
			      palette->from[i] + (palette->to[i] - palette->from[i]) * blend / 100);
	buffer_putc(output, '"');
}

static void put_frame(const struct graph *graph, const struct profile_frame *frame, size_t depth,
		      uint64_t start, uint64_t value)
{
	double scale = (WIDTH - 2.0 * MARGIN) / (double)graph->total;
	double x = MARGIN + (double)start * scale, width = (double)value * scale;
	size_t y = HEADER_HEIGHT + (graph->depth - depth) * ROW_HEIGHT;
	struct buffer *output = graph->output;
	const char *object = basename(frame->object); /* graphs get shared; folders are private */

	buffer_printf(output,
		      "<g class=\"%s%s\" data-depth=\"%zu\" data-start=\"%" PRIu64
		      "\" data-value=\"%" PRIu64 "\"><title>",
		      frame_kind_names[frame->kind], width < LEAST_WIDTH ? " hidden" : "", depth,
		      start, value);
	put_escaped(output, frame->name, strlen(frame->name));
	buffer_puts(output, " (");
	put_grouped(output, value);
	buffer_printf(output, ", %.2f%%)%s", 100 * (double)value / (double)graph->total,
		      *object ? "\n" : "");
	put_escaped(output, object, strlen(object));
	buffer_printf(output, "</title><rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\"", x,
		      y, width > 4 * GAP ? width - GAP : width, ROW_HEIGHT - GAP);
	put_fill(output, frame->kind, frame->name);
	buffer_printf(output, "/><text x=\"%.2f\" y=\"%zu\">", x + LABEL_PADDING,
		      y + ROW_HEIGHT - 5);
	put_label(output, frame->name, width);
	buffer_puts(output, "</text></g>\n");
}

static bool is_shown(const struct graph *graph, uint32_t node)
{
	return graph->profile->nodes.items[node].total >= graph->least;
}

static void put_frames(const struct graph *graph)
{
	const struct profile *profile = graph->profile;
	const struct profile_frame all = { "all", "", FRAME_KEY, 0 };
	AUTO_FREE uint64_t *starts = must_alloc((graph->depth + 2) * sizeof(*starts));
	size_t depth = 0;

	put_frame(graph, &all, 0, 0, graph->total);
	for (uint32_t node = 0;
	     (node = profile_next(profile, node, !is_shown(graph, node), &depth));) {
		uint64_t value = profile->nodes.items[node].total;

		if (is_shown(graph, node)) {
			put_frame(graph, frame_of(profile, node), depth, starts[depth], value);
			starts[depth + 1] = starts[depth];
		}
		starts[depth] += value;
	}
}

static void choose_frames(struct graph *graph)
{
	const struct profile *profile = graph->profile;
	size_t shown, weighted = 0, depth = 0;

	for (graph->least = 1;; graph->least *= 2) {
		shown = 0;
		vector_each(node, &profile->nodes)
			shown += node->total >= graph->least;
		if (graph->least == 1)
			weighted = shown;
		if (shown <= MOST_FRAMES)
			break;
	}
	graph->omitted = weighted - shown;
	for (uint32_t node = 0;
	     (node = profile_next(profile, node, !is_shown(graph, node), &depth));)
		if (is_shown(graph, node) && depth > graph->depth)
			graph->depth = depth;
}

static uint64_t truncated_value(const struct profile *profile)
{
	uint64_t value = 0;
	size_t depth = 0;
	bool is_cut = false;

	for (uint32_t node = 0; (node = profile_next(profile, node, is_cut, &depth));) {
		is_cut = frame_of(profile, node)->kind == FRAME_TRUNCATED;
		value += is_cut ? profile->nodes.items[node].total : 0;
	}
	return value;
}

static void put_summary(const struct graph *graph)
{
	struct buffer *output = graph->output;
	uint64_t truncated = truncated_value(graph->profile);

	buffer_printf(output, "<text id=\"heading\" x=\"%d\" y=\"24\">Flame graph of ", MARGIN);
	put_escaped(output, graph->profile->name, strlen(graph->profile->name));
	buffer_printf(output, "</text>\n<text x=\"%d\" y=\"46\">Total ", MARGIN);
	put_grouped(output, graph->total);
	buffer_puts(output, graph->total ? "." : ". No stacks were recorded.");
	if (truncated)
		buffer_printf(output, " Truncated stacks hold %.2f%%.",
			      100 * (double)truncated / (double)graph->total);
	if (graph->omitted)
		buffer_printf(output, " %zu frames of less than %" PRIu64 " are not drawn.",
			      graph->omitted, graph->least);
	buffer_printf(output, "</text>\n<text id=\"details\" x=\"%d\" y=\"65\"/>\n", MARGIN);
}

/* They are placed from the right edge, which the script moves with the window's. */
static void put_controls(struct buffer *output)
{
	int x = -LEGEND_WIDTH;

	buffer_puts(output, "<svg id=\"controls\" x=\"100%\" overflow=\"visible\">\n");
	for (int kind = 0; kind < FRAME_KINDS; kind++) {
		buffer_printf(output, "<rect x=\"%d\" y=\"37\" width=\"11\" height=\"11\"", x);
		put_fill(output, kind, "legend");
		buffer_printf(output, "/><text x=\"%d\" y=\"46\">%s</text>\n", x + 15,
			      frame_kind_names[kind]);
		x += 30 + (int)((double)strlen(frame_kind_names[kind]) * CHARACTER_WIDTH);
	}
	buffer_printf(output,
		      "<text id=\"reset\" class=\"hidden\" x=\"%d\" y=\"23\">Reset zoom</text>\n"
		      "<text id=\"matched\" x=\"%d\" y=\"23\" text-anchor=\"end\"/>\n"
		      "<foreignObject id=\"search\" x=\"%d\" y=\"8\" width=\"%d\" height=\"26\"/>\n"
		      "</svg>\n",
		      -LEGEND_WIDTH - 200, -LEGEND_WIDTH - MARGIN, -LEGEND_WIDTH,
		      LEGEND_WIDTH - MARGIN);
}

void write_flame_graph(const struct profile *profile, struct buffer *output)
{
	struct graph graph = { profile, output, .total = profile->nodes.items[0].total };

	choose_frames(&graph);

	size_t height = HEADER_HEIGHT + (graph.depth + 1) * ROW_HEIGHT + MARGIN;

	buffer_printf(
		output,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %zu\" "
		"width=\"%d\" height=\"%zu\">\n"
		"<style>\n%s</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
		"<g id=\"frames\" data-character-width=\"%g\" data-padding=\"%d\" "
		"data-gap=\"%d\" data-least-width=\"%g\">\n",
		WIDTH, height, WIDTH, height, style, CHARACTER_WIDTH, LABEL_PADDING, GAP,
		LEAST_WIDTH);
	if (graph.total)
		put_frames(&graph);
	buffer_printf(
		output,
		"</g>\n<g id=\"header\">\n<rect width=\"100%%\" height=\"%d\" fill=\"#fff\"/>\n",
		HEADER_HEIGHT - GAP);
	put_summary(&graph);
	put_controls(output);
	buffer_printf(output, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n",
		      flame_graph_script);
}
