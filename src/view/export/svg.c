/* A flame graph in one SVG file. Each frame is a nested <svg>, which clips its own text. */
#include "base/escape.h"
#include "view/export/format.h"
#include "view/export/stacks.h"

enum { WIDTH = 1200, MARGIN = 16, HEADING = 72, ROW = 18, GRAPH_WIDTH = WIDTH - 2 * MARGIN };

/* A deeper graph hangs from the top, or its first screen would show nothing but a few spikes. */
enum { MOST_RISING_LEVELS = 45 };

#define NARROWEST_FRAME 0.1 /* in pixels */

static const char style[] = "<style>\n"
			    "text{font:12px system-ui,sans-serif;fill:#1f2328}\n"
			    ".heading{font-size:18px;font-weight:600} .quiet{fill:#656d76}\n"
			    "#frames svg{cursor:pointer} .narrow text{display:none}\n"
			    "#frames svg:hover rect{stroke:#1f2328;stroke-width:2}\n"
			    "</style>\n";

static const char zoom_script[] =
	"<script><![CDATA[\n"
	"const frames = Array.from(document.querySelectorAll('#frames svg'), node =>\n"
	"  ({node, x: +node.getAttribute('x'), width: +node.getAttribute('width')}));\n"
	"const full = frames[0].width;\n"
	"for (const chosen of frames) chosen.node.onclick = () => {\n"
	"  const place = x => Math.max(0, Math.min(full, (x - chosen.x) * full / chosen.width));\n"
	"  for (const {node, x, width} of frames) {\n"
	"    const shown = place(x + width) - place(x);\n"
	"    node.setAttribute('x', place(x));\n"
	"    node.setAttribute('width', shown);\n"
	"    node.classList.toggle('narrow', shown < 24);\n"
	"  }\n"
	"};\n"
	"]]></script>\n";

/* The stacks from `first` to before `end`, which share their labels up to this one. */
struct flame {
	size_t first, end;
	u32 level; /* 0 is the whole; 1 a command */
	u64 start; /* the periods to its left */
	struct weight weight;
};

struct graph {
	struct labelled_stacks stacks;
	VECTOR(struct flame) flames; /* by level */
	double scale;		     /* pixels for each unit of period */
	const struct export_event *event;
};

/* `escaped` is UTF-8 without control characters. XML forbids two more: U+FFFE and U+FFFF. */
static void put_xml(struct text *text, struct bytes escaped)
{
	for (size_t i = 0; i < escaped.size; i++) {
		struct bytes rest = {escaped.data + i, escaped.size - i};
		u8 byte = *rest.data;

		if (byte == '<' || byte == '>' || byte == '&') {
			text_put(text, byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : "&amp;");
		} else if (byte == 0xef && (bytes_start_with(rest, "\xef\xbf\xbe") ||
					    bytes_start_with(rest, "\xef\xbf\xbf"))) {
			text_put(text, "&#xfffd;");
			i += 2;
		} else {
			text_char(text, (char)byte);
		}
	}
}

static void put_raw_as_xml(struct text *text, const char *raw)
{
	struct text escaped = {0};

	text_escaped_string(&escaped, raw);
	put_xml(text, text_bytes(&escaped));
	text->failed |= escaped.failed;
	text_free(&escaped);
}

static bool add_callees(struct graph *graph, struct flame caller)
{
	const struct labelled_stack *stacks = graph->stacks.items;
	struct flame callee = {.end = caller.first, .start = caller.start};

	while (callee.end < caller.end) {
		const struct labelled_stack *first = &stacks[callee.end];

		callee = (struct flame){callee.end, callee.end + 1, caller.level + 1,
					callee.start + callee.weight.period, first->weight};
		if (first->depth == caller.level)
			continue;
		while (callee.end < caller.end &&
		       stacks[callee.end].labels[caller.level] == first->labels[caller.level])
			add_weight(&callee.weight, stacks[callee.end++].weight);
		if ((double)callee.weight.period * graph->scale >= NARROWEST_FRAME &&
		    !VECTOR_PUSH(&graph->flames, callee))
			return false;
	}
	return true;
}

/* As on the page, the kernel is warm. The name varies the hue, the same in every graph. */
static void put_colour(struct text *text, const struct label *label)
{
	static const struct {
		unsigned hue, hues, saturation;
	} palettes[] = {[CODE_OTHER] = {210, 10, 12},
			[CODE_USER] = {176, 40, 62},
			[CODE_KERNEL] = {20, 22, 88},
			[CODE_GENERATED] = {90, 40, 50}};
	unsigned mix = 0;

	for (size_t i = 0; i < label->text.size; i++)
		mix = (mix * 31 + label->text.data[i]) % 9973;
	text_printf(text, "fill=\"hsl(%u,%u%%,%u%%)\"",
		    palettes[label->kind].hue + mix % palettes[label->kind].hues,
		    palettes[label->kind].saturation, 68 + mix % 13);
}

static void put_weight(struct text *text, const struct export_event *event, struct weight weight)
{
	if (event->is_time)
		text_printf(text, "%.3f ms", (double)weight.period / 1e6);
	else
		text_printf(text, "%" PRIu64 " events", weight.period);
	text_printf(text, " in %" PRIu64 " sample%s", weight.samples, plural(weight.samples));
}

static void put_flame(struct text *text, const struct graph *graph, const struct flame *flame)
{
	struct label label = {bytes_of("all")};
	double width = (double)flame->weight.period * graph->scale;
	u32 deepest = VECTOR_LAST(&graph->flames).level;
	u32 row = deepest > MOST_RISING_LEVELS ? flame->level : deepest - flame->level;

	if (flame->level) {
		const u32 *labels = graph->stacks.items[flame->first].labels;

		label = graph->stacks.labels.items[labels[flame->level - 1]];
	}
	text_printf(text, "<svg x=\"%.4f\" y=\"%u\" width=\"%.4f\" height=\"%d\"%s><title>",
		    (double)flame->start * graph->scale, row * ROW, width, ROW - 1,
		    width < 24 ? " class=\"narrow\"" : "");
	put_xml(text, label.text);
	text_printf(text, "\n%.2f%%, ", 100 * width / GRAPH_WIDTH);
	put_weight(text, graph->event, flame->weight);
	text_put(text, "</title><rect width=\"100%\" height=\"100%\" rx=\"2\" ");
	put_colour(text, &label);
	text_put(text, "/><text x=\"4\" y=\"13\">");
	put_xml(text, label.text);
	text_put(text, "</text></svg>\n");
}

static void put_heading(struct text *text, const struct export_job *job)
{
	const struct session *session = job->session;
	const struct source *source = session->sources;

	text_printf(text, "<text class=\"heading\" x=\"%d\" y=\"32\">", MARGIN);
	put_raw_as_xml(text, job->events.chosen->name);
	text_printf(text, "</text>\n<text class=\"quiet\" x=\"%d\" y=\"52\">", MARGIN);
	put_weight(text, job->events.chosen, job->events.chosen->weight);
	text_put(text, " from ");
	if (session->source_count == 1)
		put_raw_as_xml(text, basename(recording_label(source->recording)));
	else
		text_printf(text, "%zu recordings", session->source_count);
	text_put(text, ". Click a frame to zoom.</text>\n");
	for (int kind = 0; kind < CODE_KINDS; kind++) {
		int x = WIDTH - MARGIN - 70 * (CODE_KINDS - kind);

		text_printf(text, "<rect x=\"%d\" y=\"22\" width=\"12\" height=\"12\" rx=\"2\" ",
			    x);
		put_colour(text, &(struct label){bytes_of("key"), (enum code_kind)kind});
		text_printf(text, "/><text class=\"quiet\" x=\"%d\" y=\"32\">%s</text>\n", x + 17,
			    code_kind_name((enum code_kind)kind));
	}
}

static struct error *draw(struct graph *graph, struct export_job *job)
{
	struct text *text = &job->output.text;
	struct weight total = graph->event->weight;

	TRY(stacks_build(&graph->stacks, job->profile, NULL));
	graph->scale = total.period ? GRAPH_WIDTH / (double)total.period : 0;
	TRY_ALLOC(VECTOR_PUSH(&graph->flames,
			      (struct flame){.end = graph->stacks.count, .weight = total}));
	for (size_t i = 0; i < graph->flames.count; i++)
		TRY_ALLOC(add_callees(graph, graph->flames.items[i]));

	unsigned height = HEADING + (VECTOR_LAST(&graph->flames).level + 1) * ROW + MARGIN;

	text_printf(
		text,
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
		"viewBox=\"0 0 %d %u\">\n%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		WIDTH, height, WIDTH, height, style);
	put_heading(text, job);
	text_printf(text, "<g id=\"frames\" transform=\"translate(%d %d)\">\n", MARGIN, HEADING);
	VECTOR_EACH(&graph->flames, flame) {
		put_flame(text, graph, flame);
		TRY(output_drain(&job->output));
	}
	text_printf(text, "</g>\n%s</svg>\n", zoom_script);
	return NULL;
}

static struct error *write_svg(struct export_job *job)
{
	struct graph graph = {.event = job->events.chosen};
	struct error *error = draw(&graph, job);

	stacks_free(&graph.stacks);
	VECTOR_FREE(&graph.flames);
	return error;
}

const struct export_format svg_format = {
	.name = "svg",
	.endings = {".svg"},
	.is_text = true,
	.write = write_svg,
};
