#include "files/pack.h"

#include <unistd.h>

#include "base/file.h"
#include "base/new_file.h"
#include "binary/source_text.h"
#include "files/diagnosis.h"
#include "format/packed/archive.h"
#include "format/perf/rewrite.h"
#include "format/reader.h"

struct packing {
	struct session *session;
	const struct pack_options *options;
	struct packer packer;
	struct usage usage;
	struct arena sources;
	u64 recording_size;
};

static struct error *keep_packed_files(struct packing *packing, const struct recording *recording)
{
	VECTOR_EACH(archive_files(recording->archive), file) {
		struct bytes content;

		if (packed_file_content(file, &content))
			TRY(packer_add(&packing->packer, file->entry, content));
		else if (errno != EBADMSG)
			return error_from_errno("%s: cannot read %s", recording_label(recording),
						file->entry.member);
	}
	VECTOR_EACH(&packing->packer.entries, planned)
		(*planned)->is_kept = true;
	return NULL;
}

static struct error *add_source(struct packing *packing, const struct used_source *source)
{
	struct text text = {0};
	enum source_state state =
		binary_source_text(source->binary, source->path, (struct source_map){0}, &text);
	struct packed_entry entry = {PACKED_SOURCE, source->path->raw,
				     .verified = state == SOURCE_FITS};
	struct bytes copy = {
		text.failed ? NULL : arena_copy(&packing->sources, text_string(&text), text.length),
		text.length};

	text_free(&text);
	TRY_ALLOC(copy.data);
	return state == SOURCE_MISSING ? NULL : packer_add(&packing->packer, entry, copy);
}

static struct error *gather(struct packing *packing)
{
	const struct pack_options *options = packing->options;
	struct session *session = packing->session;

	/* Looking up lines is what finds the dwz and .dwo files. */
	TRY(usage_measure(session, options->with_sources || !options->without_debug,
			  &packing->usage));
	TRY(session_check_strict(session));
	TRY(keep_packed_files(packing, session->recordings[0]));
	VECTOR_EACH(&packing->usage.binaries, used)
		TRY(binary_pack(used->binary, !options->without_debug, &packing->packer));
	if (!options->without_debug)
		TRY(binary_store_pack_companions(session->store, &packing->packer));
	VECTOR_EACH(&packing->usage.sources, source)
		if (options->with_sources)
			TRY(add_source(packing, source));
	return binary_store_check(session->store);
}

static bool is_whole_file(const struct recording *recording)
{
	return recording->form == FORM_FILE && recording->sections_end &&
	       !recording->reader->early_end;
}

static struct error *write_recording(struct packing *packing, const struct new_file *file)
{
	const struct recording *recording = packing->session->recordings[0];
	struct recording *again;

	if (is_whole_file(recording))
		return file_copy(file->fd, recording->reader->input.fd, recording->sections_end)
			       ? NULL
			       : error_from_errno("cannot write %s", file->path);
	TRY(recording_open_again(recording, &again));

	struct error *error = perf_data_rewrite(again, again->big_endian, file->fd);

	recording_close(again);
	return error;
}

static struct error *write_all(struct packing *packing, const struct new_file *file)
{
	TRY(write_recording(packing, file));

	off_t end = lseek(file->fd, 0, SEEK_END);

	if (end < 0 || !packer_write(&packing->packer, file->fd, (u64)end))
		return error_from_errno("cannot write %s", file->path);
	packing->recording_size = (u64)end;
	return rewrite_keep_date(packing->session->recordings[0], file->fd);
}

static struct error *list_missing(const struct packing *packing, struct text *text)
{
	struct diagnoses diagnoses = {0};
	struct error *error = diagnoses_make(packing->session, &packing->usage, &diagnoses);

	VECTOR_EACH(&diagnoses, diagnosis)
		if (diagnosis->findings.standing == MISSING ||
		    diagnosis->findings.standing == MISMATCHED)
			packed_row(text, 0, "missing", diagnosis->use.binary->path->raw, "");
	diagnoses_free(&diagnoses);
	return error;
}

static struct error *summarise(struct packing *packing, struct text *text)
{
	const struct recording *recording = packing->session->recordings[0];
	u64 total = packing->recording_size;

	packed_row(text, total, "recording", recording_label(recording),
		   is_whole_file(recording) ? "" : " (rewritten as a whole file)");
	VECTOR_EACH(&packing->packer.entries, at) {
		const struct planned_entry *planned = *at;
		struct planned_member *member = planned->member;

		/* Entries that share a member are one file, which the last of them lists. */
		if (--member->users)
			continue;
		total += member->content.size;
		packed_row(text, member->content.size, packed_kind_name(planned->entry.kind),
			   planned->entry.path, planned->is_kept ? " (packed before)" : "");
	}
	TRY(list_missing(packing, text));
	packed_row(text, total, "in all", packing->options->output, "");
	return NULL;
}

static struct error *pack(struct packing *packing)
{
	const struct recording *recording = packing->session->recordings[0];
	struct new_file file;

	if (recording->is_trace_dat)
		return error_new(ERROR_FAILED,
				 "%s: a trace.dat holds its own symbols, and is not packed",
				 recording_label(recording));
	if (archive_is_too_new(recording->archive))
		return error_new(ERROR_FAILED,
				 "%s: a newer anyperf packed it, and its files would be lost",
				 recording_label(recording));
	TRY(new_file_create(&file, packing->options->output, PRIVATE_FILE));

	struct error *error = gather(packing);

	return new_file_finish(&file, error ? error : write_all(packing, &file));
}

struct error *pack_write(struct session *session, const struct pack_options *options,
			 struct text *summary)
{
	struct packing packing = {session, options};
	struct error *error = pack(&packing);

	if (!error)
		error = summarise(&packing, summary);
	packer_free(&packing.packer);
	usage_free(&packing.usage);
	arena_free(&packing.sources);
	return error;
}
