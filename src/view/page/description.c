/* What `info` and `doctor` say, and the notes. */
#include "files/diagnosis.h"
#include "view/describe/describe.h"
#include "view/page/parts.h"

static struct error *write_info(const struct recording *recording, struct json *json)
{
	struct recording *again;
	struct output output = {0};

	TRY(recording_open_again(recording, &again));

	struct error *error = info_print(again, true, &output);

	if (!error && output.text.failed)
		error = error_no_memory();
	if (!error)
		text_add(json_raw(json, NULL), output.text.data, output.text.length);
	text_free(&output.text);
	recording_close(again);
	return error;
}

static void write_notes(const struct session *session, struct json *json)
{
	struct session explained = *session;
	struct notes notes = {0};

	explained.has_explained_names |= session->options.search.keeps_evidence;
	session_add_notes(&explained, &notes);
	json_string(json, "notes", text_string(&notes.lines));
	json->text->failed |= notes.lines.failed;
	text_free(&notes.lines);
}

struct error *page_description_json(const struct session *session, struct json *json)
{
	json_begin_array(json, "recordings");
	for (size_t i = 0; i < session->source_count; i++)
		TRY(write_info(session->recordings[i], json));
	json_end_array(json);
	write_notes(session, json);
	return NULL;
}

struct error *page_doctor_json(const struct session *session, const struct profile *profile,
			       struct json *json)
{
	struct usage usage = {0};
	struct diagnoses diagnoses = {0};
	struct error *error = usage_of_profile(session, profile, &usage);

	if (!error)
		error = diagnoses_make(session, &usage, &diagnoses);
	if (!error) {
		json_begin_object(json, "doctor");
		/* Where this machine was searched is not for those who get the page. */
		diagnoses_json(&diagnoses, false, json);
		json_end_object(json);
	}
	diagnoses_free(&diagnoses);
	usage_free(&usage);
	return error;
}
