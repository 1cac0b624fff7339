// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A flame graph as one SVG file. It is complete without its script, which adds zooming, searching
 * and inverting. Names appear only as escaped text, never in the script or in an attribute.
 */
#include "lib/profile/profile.h"

#include <inttypes.h>
#include <libiberty/hashtab.h>
#include <string.h>

#include "lib/util/cleanup.h"

#define WIDTH 1200
#define MARGIN 10
#define ROW_HEIGHT 17
#define LINE_HEIGHT 19 /* in the header */
#define LONGEST_HEADING 66
#define LONGEST_LINE 174
#define LEGEND_WIDTH 262
#define GAP 1 /* between frames */
#define CHARACTER_WIDTH 6.7
#define LABEL_PADDING 3
#define LEAST_WIDTH 0.1	  /* narrower frames show only after zooming */
#define MOST_FRAMES 30000 /* more make a browser slow */
/* A taller graph hangs from the top, or a viewer would open on the tip of its highest tower. */
#define MOST_STANDING_ROWS 40

extern const char flame_graph_script[];
__asm__(".pushsection .rodata\n"
	"flame_graph_script: .incbin \"lib/profile/flame_graph.js\"\n"
	".byte 0\n"
	".popsection");

static const char style[] =
	"text, input { font: 11px 'DejaVu Sans Mono', Menlo, Consolas, monospace; fill: #1b1b1b }\n"
	"input { box-sizing: border-box; width: 100%; height: 22px }\n"
	"#heading { font-size: 16px; font-weight: bold }\n"
	"#frames g, .button { cursor: pointer }\n"
	"#frames text { pointer-events: none }\n"
	"#frames g:hover rect { stroke: #000 }\n"
	"#frames .match rect { fill: #7a3fc4 }\n"
	"#frames .match text, #frames:not(.difference) .truncated text { fill: #fff }\n"
	"#frames .ancestor { opacity: 0.55 }\n"
	".button { fill: #0a58b0; text-decoration: underline }\n"
	".hidden { display: none }\n";

/* Each frame's colour lies between the two, by its name. */
static const struct palette {
	uint8_t from[3], to[3];
} palettes[FRAME_KINDS] = {
	[FRAME_USER] = { { 244, 150, 96 }, { 250, 212, 112 } },
	[FRAME_KERNEL] = { { 120, 170, 230 }, { 170, 212, 240 } },
	[FRAME_KEY] = { { 206, 206, 206 }, { 222, 222, 222 } },
	[FRAME_TRUNCATED] = { { 190, 30, 45 }, { 190, 30, 45 } },
	[FRAME_SCRIPT] = { { 110, 200, 130 }, { 176, 226, 140 } },
	[FRAME_INTERPRETER] = { { 214, 190, 160 }, { 232, 216, 188 } },
};

/* In a difference, a frame's colour lies between `unchanged` and one of the others. */
static const uint8_t unchanged[3] = { 228, 228, 228 }, grown[3] = { 240, 80, 70 },
		     shrunk[3] = { 80, 140, 240 };

struct graph {
	const struct profile *profile;
	struct buffer *output;
	uint64_t total;
	uint64_t least; /* narrower frames are left out */
	size_t depth, omitted;
	size_t header_height;
	bool hangs;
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

static void put_shortened(struct buffer *output, const char *text, size_t room)
{
	bool fits = !text[prefix_length(text, room)];

	put_escaped(output, text, prefix_length(text, room - !fits));
	buffer_puts(output, fits ? "" : "…");
}

static void put_label(struct buffer *output, const char *name, double width)
{
	double room = (width - 2 * LABEL_PADDING) / CHARACTER_WIDTH;

	if (room >= 3)
		put_shortened(output, name, (size_t)room);
}

static void put_blend(struct buffer *output, const uint8_t *from, const uint8_t *to, int percent)
{
	buffer_putc(output, '#');
	for (int i = 0; i < 3; i++)
		buffer_printf(output, "%02x", from[i] + (to[i] - from[i]) * percent / 100);
}

static void put_colour(struct buffer *output, enum frame_kind kind, const char *name)
{
	put_blend(output, palettes[kind].from, palettes[kind].to,
		  (int)(htab_hash_string(name) % 101));
}

/* By the change, as a share of the larger value. flame_graph.js does the same. */
static void put_change_colour(struct buffer *output, uint64_t before, uint64_t after)
{
	double ratio =
		before < after ? (double)before / (double)after : (double)after / (double)before;

	put_blend(output, unchanged, before < after ? grown : shrunk, (int)(100 * (1 - ratio)));
}

static void put_change(struct buffer *output, uint64_t before, uint64_t after)
{
	put_grouped(output, before);
	buffer_puts(output, " → ");
	put_grouped(output, after);
	if (before)
		buffer_printf(output, ", %+.2f%%", 100 * ((double)after / (double)before - 1));
	else if (after)
		buffer_puts(output, ", new");
}

static void put_tooltip(const struct graph *graph, const struct profile_frame *frame,
			const struct profile_node *node)
{
	struct buffer *output = graph->output;
	const char *object = basename(frame->object); /* graphs get shared; folders are private */

	buffer_puts(output, "<title>");
	put_escaped(output, frame->name, strlen(frame->name));
	buffer_puts(output, " (");
	if (graph->profile->is_difference) {
		put_change(output, node->total_base, node->total - node->total_base);
	} else {
		put_grouped(output, node->total);
		buffer_printf(output, ", %.2f%%", 100 * (double)node->total / (double)graph->total);
	}
	buffer_puts(output, *object ? ")\n" : ")");
	put_escaped(output, object, strlen(object));
	buffer_puts(output, "</title>");
}

static void put_frame(const struct graph *graph, const struct profile_frame *frame,
		      const struct profile_node *node, size_t depth, uint64_t start)
{
	double scale = (WIDTH - 2.0 * MARGIN) / (double)graph->total;
	double x = MARGIN + (double)start * scale, width = (double)node->total * scale;
	size_t row = graph->hangs ? depth : graph->depth - depth;
	size_t y = graph->header_height + row * ROW_HEIGHT;
	struct buffer *output = graph->output;

	buffer_printf(output,
		      "<g class=\"%s%s\" data-depth=\"%zu\" data-start=\"%" PRIu64
		      "\" data-value=\"%" PRIu64 "\"",
		      frame_kind_names[frame->kind], width < LEAST_WIDTH ? " hidden" : "", depth,
		      start, node->total);
	if (graph->profile->is_difference)
		buffer_printf(output, " data-base=\"%" PRIu64 "\"", node->total_base);
	if (node->own.value)
		buffer_printf(output, " data-own=\"%" PRIu64 "\"", node->own.value);
	if (node->own.base)
		buffer_printf(output, " data-own-base=\"%" PRIu64 "\"", node->own.base);
	buffer_putc(output, '>');
	put_tooltip(graph, frame, node);
	buffer_printf(output, "<rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" fill=\"", x,
		      y, width > 4 * GAP ? width - GAP : width, ROW_HEIGHT - GAP);
	if (graph->profile->is_difference)
		put_change_colour(output, node->total_base, node->total - node->total_base);
	else
		put_colour(output, frame->kind, frame->name);
	buffer_printf(output, "\"/><text x=\"%.2f\" y=\"%zu\">", x + LABEL_PADDING,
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
	const struct profile_frame all = { "all", "", .kind = FRAME_KEY };
	AUTO_FREE uint64_t *starts = must_alloc((graph->depth + 2) * sizeof(*starts));
	size_t depth = 0;

	put_frame(graph, &all, profile->nodes.items, 0, 0);
	for (uint32_t node = 0;
	     (node = profile_next(profile, node, !is_shown(graph, node), &depth));) {
		uint64_t value = profile->nodes.items[node].total;

		if (is_shown(graph, node)) {
			put_frame(graph, frame_of(profile, node), &profile->nodes.items[node],
				  depth, starts[depth]);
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

/* The baseline of a line of the header. The heading is line 0. */
static int baseline(size_t line)
{
	return line ? 27 + (int)line * LINE_HEIGHT : 24;
}

static void put_heading(const struct graph *graph)
{
	const struct profile *profile = graph->profile;
	AUTO_FREE char *standard =
		must_printf("%s graph of %s",
			    profile->is_difference ? "Differential flame" : "Flame", profile->name);

	buffer_printf(graph->output, "<text id=\"heading\" x=\"%d\" y=\"%d\">", MARGIN,
		      baseline(0));
	put_shortened(graph->output, *profile->title ? profile->title : standard, LONGEST_HEADING);
	buffer_puts(graph->output, "</text>\n");
}

/* Returns the number of lines that it wrote. */
static size_t put_runs(const struct graph *graph, size_t line, const char *label, size_t first,
		       size_t end)
{
	AUTO_BUFFER struct buffer text = { 0 };

	if (first == end)
		return 0;
	buffer_puts(&text, label);
	describe_runs(graph->profile->runs.items + first, end - first, &text);
	buffer_printf(graph->output, "<text class=\"run\" x=\"%d\" y=\"%d\">", MARGIN,
		      baseline(line));
	put_shortened(graph->output, text.bytes, LONGEST_LINE);
	buffer_puts(graph->output, "</text>\n");
	return 1;
}

static void put_totals(const struct graph *graph, size_t line)
{
	const struct profile *profile = graph->profile;
	struct buffer *output = graph->output;
	uint64_t truncated = truncated_value(profile), base = profile->nodes.items[0].total_base;

	buffer_printf(output, "<text x=\"%d\" y=\"%d\">Total ", MARGIN, baseline(line));
	if (profile->is_difference)
		put_change(output, base, graph->total - base);
	else
		put_grouped(output, graph->total);
	buffer_puts(output, graph->total ? "." : ". No stacks were recorded.");
	if (profile->is_normalized)
		buffer_puts(output, " Normalized.");
	if (profile->is_difference)
		buffer_puts(output, " A width is the sum of both.");
	if (truncated)
		buffer_printf(output, " Truncated stacks hold %.2f%%.",
			      100 * (double)truncated / (double)graph->total);
	if (graph->omitted)
		buffer_printf(output, " %zu frames of less than %" PRIu64 " are not drawn.",
			      graph->omitted, graph->least);
	buffer_puts(output, "</text>\n");
}

static bool has_kind(const struct profile *profile, enum frame_kind kind)
{
	vector_each(frame, &profile->frames)
		if ((*frame)->kind == kind)
			return true;
	return false;
}

static int legend_width(const char *name)
{
	return 30 + (int)((double)strlen(name) * CHARACTER_WIDTH);
}

static void put_legend(const struct graph *graph, size_t line)
{
	static const char *const changes[] = { "gone", "same", "new" };
	static const uint8_t *const colours[] = { shrunk, unchanged, grown };
	const bool is_difference = graph->profile->is_difference;
	struct buffer *output = graph->output;
	size_t count = is_difference ? COUNT_OF(changes) : FRAME_SCRIPT;
	int x = -LEGEND_WIDTH;

	if (!is_difference &&
	    (has_kind(graph->profile, FRAME_SCRIPT) || has_kind(graph->profile, FRAME_INTERPRETER)))
		while (count < FRAME_KINDS)
			x -= legend_width(frame_kind_names[count++]);
	for (size_t i = 0; i < count; i++) {
		const char *name = is_difference ? changes[i] : frame_kind_names[i];

		buffer_printf(output,
			      "<rect id=\"legend-%s\" x=\"%d\" y=\"%d\" width=\"11\" height=\"11\" "
			      "fill=\"",
			      name, x, baseline(line) - 9);
		if (is_difference)
			put_blend(output, colours[i], colours[i], 0);
		else
			put_colour(output, i, "legend");
		buffer_printf(output, "\"/><text x=\"%d\" y=\"%d\">%s</text>\n", x + 15,
			      baseline(line), name);
		x += legend_width(name);
	}
}

/* They are placed from the right edge, which the script moves with the window's. */
static void put_controls(const struct graph *graph, size_t legend_line)
{
	buffer_puts(graph->output, "<svg id=\"controls\" x=\"100%\" overflow=\"visible\">\n");
	put_legend(graph, legend_line);
	buffer_printf(
		graph->output,
		"<text id=\"reset\" class=\"button hidden\" x=\"%d\" y=\"23\">Reset zoom</text>\n"
		"<text id=\"invert\" class=\"button\" x=\"%d\" y=\"23\"/>\n"
		"<text id=\"matched\" x=\"%d\" y=\"23\" text-anchor=\"end\"/>\n"
		"<foreignObject id=\"search\" x=\"%d\" y=\"8\" width=\"%d\" height=\"26\"/>\n"
		"</svg>\n",
		-LEGEND_WIDTH - 285, -LEGEND_WIDTH - 205, -LEGEND_WIDTH - MARGIN, -LEGEND_WIDTH,
		LEGEND_WIDTH - MARGIN);
}

/* Returns its height. */
static size_t put_header(const struct graph *graph)
{
	const struct profile *profile = graph->profile;
	size_t line = 1;

	put_heading(graph);
	line += put_runs(graph, line, "Before: ", 0, profile->base_runs);
	line += put_runs(graph, line, profile->is_difference ? "After:\u00a0 " : "",
			 profile->base_runs, profile->runs.count);
	put_totals(graph, line);
	put_controls(graph, line++);
	buffer_printf(graph->output, "<text id=\"details\" x=\"%d\" y=\"%d\">%s</text>\n", MARGIN,
		      baseline(line), profile->is_inverted ? "Inverted: leaves come first." : "");
	return baseline(line) + MARGIN;
}

void write_flame_graph(const struct profile *profile, struct buffer *output)
{
	AUTO_BUFFER struct buffer header = { 0 };
	struct graph graph = { profile, &header, .total = profile->nodes.items[0].total };

	choose_frames(&graph);
	graph.hangs = profile->is_inverted || graph.depth >= MOST_STANDING_ROWS;
	graph.header_height = put_header(&graph);
	graph.output = output;

	size_t height = graph.header_height + (graph.depth + 1) * ROW_HEIGHT + MARGIN;

	buffer_printf(
		output,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %zu\" "
		"width=\"%d\" height=\"%zu\">\n"
		"<style>\n%s</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		WIDTH, height, WIDTH, height, style);
	buffer_printf(output,
		      "<g id=\"frames\" class=\"%s%s\" data-character-width=\"%g\" "
		      "data-padding=\"%d\" data-gap=\"%d\" data-least-width=\"%g\" "
		      "data-top=\"%zu\" data-row-height=\"%d\" data-most-frames=\"%d\" "
		      "data-most-standing-rows=\"%d\">\n",
		      profile->is_difference ? "difference" : "",
		      profile->is_inverted ? " inverted" : "", CHARACTER_WIDTH, LABEL_PADDING, GAP,
		      LEAST_WIDTH, graph.header_height, ROW_HEIGHT, MOST_FRAMES,
		      MOST_STANDING_ROWS);
	if (graph.total)
		put_frames(&graph);
	buffer_printf(
		output,
		"</g>\n<g id=\"header\">\n<rect width=\"100%%\" height=\"%zu\" fill=\"#fff\"/>\n"
		"%s</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n",
		graph.header_height - GAP, header.bytes, flame_graph_script);
}
