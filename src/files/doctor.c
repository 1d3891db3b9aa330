#include "files/doctor.h"

#include "base/escape.h"
#include "files/diagnosis.h"

static const char *yes_or_no(const struct findings *findings, bool value)
{
	if (findings->standing > UNVERIFIED)
		return "-";
	return value ? "yes" : "no";
}

static void print_table(const struct diagnoses *diagnoses, struct text *text)
{
	double percent = 100.0 / (double)diagnoses->samples;

	text_put(text,
		 "    Self  In stacks  Unnamed  Status      Symbols  Unwind  Lines  Binary\n");
	VECTOR_EACH(diagnoses, diagnosis) {
		const struct findings *findings = &diagnosis->findings;
		const struct used_binary *use = &diagnosis->use;

		text_printf(text, "%7.2f%%  %8.2f%%  %6.2f%%  %-10s  %-7s  %-6s  %-5s  ",
			    percent * (double)use->own_samples, percent * (double)use->samples,
			    percent * (double)use->unnamed_samples,
			    standing_name(findings->standing),
			    yes_or_no(findings, findings->has_symbols),
			    yes_or_no(findings, findings->has_unwind_tables),
			    yes_or_no(findings, findings->has_lines));
		text_name(text, use->binary->path);
		text_char(text, '\n');
	}
}

static void print_item(struct text *text, const char *label, const char *value)
{
	if (!value)
		return;
	text_printf(text, "  %-10s ", label);
	text_escaped_string(text, value);
	text_char(text, '\n');
}

static void print_details(const struct diagnosis *diagnosis, bool with_file, struct text *text)
{
	const struct findings *findings = &diagnosis->findings;
	struct text line = {0};

	text_char(text, '\n');
	text_name(text, diagnosis->use.binary->path);
	text_char(text, '\n');
	print_item(text, "recording", with_file ? findings->recording->path : NULL);
	text_hex_bytes(&line, build_id_bytes(&findings->build_id));
	print_item(text, "build id", line.length ? text_string(&line) : NULL);
	for (size_t i = 0; i < findings->place_count; i++) {
		line.length = 0;
		text_printf(&line, "%s: ", findings->places[i].path);
		place_outcome(&findings->places[i], &line);
		print_item(text, i ? "" : "looked at", text_string(&line));
	}
	print_item(text, "debug file", findings->debug_file);
	print_item(text, "problem", diagnosis->problem);
	print_item(text, diagnosis->command ? "to mend" : "hint", diagnosis->remedy);
	print_item(text, "then run", diagnosis->command);
	text->failed |= line.failed;
	text_free(&line);
}

static void print_text(const struct diagnoses *diagnoses, bool several, bool verbose,
		       struct text *text)
{
	bool all_is_well = true;

	if (!diagnoses->count) {
		text_put(text, "No sample has an address to name, so no file is needed.\n");
		return;
	}
	print_table(diagnoses, text);
	VECTOR_EACH(diagnoses, diagnosis) {
		all_is_well &= !diagnosis->problem;
		if (verbose || diagnosis->problem)
			print_details(diagnosis, several, text);
	}
	if (all_is_well)
		text_put(text, "\nEvery address has a name.\n");
}

static void print_json(const struct diagnoses *diagnoses, struct text *text)
{
	struct json json = {text};

	json_begin_object(&json, NULL);
	diagnoses_json(diagnoses, true, &json);
	json_end_object(&json);
	text_char(text, '\n');
}

struct error *doctor_print(struct session *session, bool json, bool verbose, struct text *text)
{
	struct usage usage = {0};
	struct diagnoses diagnoses = {0};
	struct error *error = usage_measure(session, false, &usage);

	if (!error)
		error = diagnoses_make(session, &usage, &diagnoses);
	if (!error && json)
		print_json(&diagnoses, text);
	else if (!error)
		print_text(&diagnoses, session->source_count > 1, verbose, text);
	session->has_explained_names = true;
	diagnoses_free(&diagnoses);
	usage_free(&usage);
	return error;
}
