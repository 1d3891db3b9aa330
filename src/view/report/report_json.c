/* A report as one JSON object. docs/report.md describes it. */
#include "view/report/model.h"
#include "view/share.h"

struct printer {
	struct report *report;
	const struct sheet *sheet;
	struct output *output;
	struct json json;
};

static void put_counts(struct json *json, struct weight weight)
{
	json_unsigned(json, "samples", weight.samples);
	json_unsigned(json, "period", weight.period);
}

static void put_share(struct printer *printer, const char *key, struct weight weight)
{
	struct json *json = &printer->json;

	json_begin_object(json, key);
	put_counts(json, weight);
	json_decimal(json, "percent", share_percent(weight.period, printer->sheet->all.period), 4);
	json_end_object(json);
}

static void put_frame(struct json *json, const struct function *function)
{
	json_begin_object(json, NULL);
	if (function_is_named(function))
		json_name(json, "sym", function->name);
	else
		json_string(json, "sym", NULL);
	json_name(json, "dso", function->binary->short_name);
	if (function->inlined)
		json_bool(json, "inlined", true);
	json_end_object(json);
}

/* A list with depths and not a nest, since JSON readers give up long before real stacks end. */
static struct error *put_graph(struct printer *printer, const struct row *row)
{
	const struct graph *graph = &printer->report->graph;
	struct json *json = &printer->json;

	TRY(report_build_graph(printer->report, printer->sheet, row));
	json_begin_array(json, "graph");
	VECTOR_EACH(&graph->branches, branch) {
		if (!branch->length)
			continue;
		json_begin_object(json, NULL);
		json_unsigned(json, "depth", branch->depth);
		json_begin_array(json, "frames");
		for (u32 i = 0; i < branch->length; i++)
			put_frame(json, branch_frame(graph, branch, i));
		json_end_array(json);
		put_share(printer, "total", branch->total);
		put_share(printer, "ends_here", branch->own);
		json_end_object(json);
		TRY(output_drain(printer->output));
	}
	json_end_array(json);
	return NULL;
}

/* Leaves the row's object open. */
static struct error *begin_row(struct printer *printer, const struct row *row)
{
	struct json *json = &printer->json;

	json_begin_object(json, NULL);
	for (size_t i = 0; i < row->key_count; i++) {
		const struct key *key = printer->report->keys.items[row->first_key + i];

		key->json(json, key->name, &row->values[i]);
	}
	put_share(printer, "self", row->self);
	if (printer->sheet->rules.children)
		put_share(printer, "children", row->total);
	if (row->has_graph)
		TRY(put_graph(printer, row));
	return output_drain(printer->output);
}

static struct error *put_rows(struct printer *printer)
{
	struct json *json = &printer->json;

	json_begin_array(json, "rows");
	for (const struct row *row = printer->sheet->first_row; row; row = row_following(row)) {
		TRY(begin_row(printer, row));
		if (row->first_child) {
			json_begin_array(json, "rows");
			continue;
		}
		json_end_object(json);
		for (const struct row *done = row; !done->next && done->parent;
		     done = done->parent) {
			json_end_array(json);
			json_end_object(json);
		}
	}
	json_end_array(json);
	return NULL;
}

static struct error *put_sheet(struct printer *printer)
{
	const struct graph_style *style = &printer->sheet->rules.graph;
	struct json *json = &printer->json;

	json_begin_object(json, NULL);
	json_name(json, "name", printer->sheet->event);
	put_counts(json, printer->sheet->all);
	if (style->form != GRAPH_NONE)
		json_string(json, "graph_order",
			    style->order == ORDER_CALLER ? "caller" : "callee");
	TRY(put_rows(printer));
	json_end_object(json);
	return NULL;
}

struct error *report_print_json(struct report *report, struct output *output)
{
	struct printer printer = {report, NULL, output, {&output->text}};
	struct json *json = &printer.json;

	json_begin_object(json, NULL);
	json_begin_array(json, "files");
	for (size_t i = 0; i < report->session->source_count; i++)
		json_name(json, NULL, report->session->sources[i].file);
	json_end_array(json);
	json_unsigned(json, "lost_samples", report->lost_samples);
	json_begin_array(json, "events");
	VECTOR_EACH(&report->sheets, sheet) {
		printer.sheet = *sheet;
		TRY(put_sheet(&printer));
	}
	json_end_array(json);
	json_end_object(json);
	text_char(&output->text, '\n');
	return NULL;
}
