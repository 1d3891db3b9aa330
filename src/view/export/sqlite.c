/* A SQLite database. docs/export.md describes the schema. */
#include <errno.h>
#include <sqlite3.h>

#include "base/escape.h"
#include "base/library.h"
#include "profile/call_tree.h"
#include "view/export/format.h"
#include "view/export/functions.h"

/* clang-format off */
#define FUNCTIONS(F)                                                                       \
	F(sqlite3_open_v2) F(sqlite3_close) F(sqlite3_exec) F(sqlite3_errmsg)              \
	F(sqlite3_prepare_v2) F(sqlite3_step) F(sqlite3_reset) F(sqlite3_finalize)         \
	F(sqlite3_bind_int64) F(sqlite3_bind_null) F(sqlite3_bind_text64) F(sqlite3_errcode)
/* clang-format on */

/* The file is a draft until it is whole, and needs no journal. */
static const char schema[] =
	"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;\n"
	"CREATE TABLE recording(id INTEGER PRIMARY KEY, path TEXT, host TEXT, architecture TEXT,\n"
	"  kernel TEXT);\n"
	"CREATE TABLE event(id INTEGER PRIMARY KEY, name TEXT, unit TEXT);\n"
	"CREATE TABLE thread(id INTEGER PRIMARY KEY, recording INTEGER REFERENCES recording,\n"
	"  pid INTEGER, tid INTEGER, comm TEXT);\n"
	"CREATE TABLE function(id INTEGER PRIMARY KEY, name TEXT, binary TEXT, inlined INTEGER);\n"
	"CREATE TABLE stack(id INTEGER PRIMARY KEY, caller INTEGER REFERENCES stack,\n"
	"  function INTEGER REFERENCES function);\n"
	"CREATE TABLE sample(time INTEGER, cpu INTEGER, event INTEGER REFERENCES event,\n"
	"  thread INTEGER REFERENCES thread, stack INTEGER REFERENCES stack, period INTEGER,\n"
	"  fields TEXT);\n"
	"CREATE VIEW frame AS WITH RECURSIVE walk(stack, depth, function, caller) AS (\n"
	"  SELECT id, 0, function, caller FROM stack WHERE id IN (SELECT stack FROM sample)\n"
	"  UNION ALL SELECT walk.stack, depth + 1, stack.function, stack.caller\n"
	"  FROM walk JOIN stack ON stack.id = walk.caller)\n"
	"  SELECT stack, depth, function FROM walk;\n";

/* Running a statement costs more than adding a row does. */
enum { ROWS_AT_ONCE = 64 };

struct tally_row {
	u32 event, thread, stack;
};

struct database {
	struct {
		FUNCTIONS(LIBRARY_POINTER)
	} call;
	sqlite3 *handle;
	const struct export_job *job;
	sqlite3_stmt *insert;
	int bound;   /* values of `insert` so far */
	bool failed; /* to bind a value, for want of memory */
	struct text text;

	struct call_tree tree;
	struct numbering thread_numbers;
	VECTOR(const struct tally *) threads;
	struct tally_row *tallies;
};

static void bind_number(struct database *db, bool known, u64 value)
{
	db->bound++;
	db->failed |= (known ? db->call.sqlite3_bind_int64(db->insert, db->bound,
							   (s64)MIN(value, INT64_MAX))
			     : db->call.sqlite3_bind_null(db->insert, db->bound)) != SQLITE_OK;
}

/* Takes the value out of `db->text`. */
static void bind_text(struct database *db)
{
	/* NOLINTNEXTLINE(*-no-int-to-ptr) */
	sqlite3_destructor_type copy = SQLITE_TRANSIENT;

	db->failed |= db->call.sqlite3_bind_text64(db->insert, ++db->bound, text_string(&db->text),
						   db->text.length, copy, SQLITE_UTF8) != SQLITE_OK;
	db->text.length = 0;
}

static void bind_string(struct database *db, const char *raw)
{
	if (raw) {
		text_escaped_string(&db->text, raw);
		bind_text(db);
	} else {
		bind_number(db, false, 0);
	}
}

static void bind_recording(struct database *db, size_t id)
{
	const struct recording *recording = db->job->session->recordings[id];

	bind_number(db, true, id);
	bind_string(db, recording->path);
	bind_string(db, recording->host.name);
	bind_string(db, recording_machine(recording));
	bind_string(db, recording->host.release);
}

static void bind_event(struct database *db, size_t id)
{
	bind_number(db, true, id);
	bind_string(db, db->job->events.all.items[id]->name);
	bind_string(db, event_unit(db->job->events.all.items[id]));
}

static void bind_thread(struct database *db, size_t id)
{
	const struct tally *tally = db->threads.items[id];

	bind_number(db, true, id);
	bind_number(db, true, tally->source->index);
	bind_number(db, tally->pid >= 0, (u32)tally->pid);
	bind_number(db, tally->tid >= 0, (u32)tally->tid);
	bind_string(db, tally->comm->raw);
}

static void bind_function(struct database *db, size_t id)
{
	const struct function *function = db->tree.functions.items[id];

	bind_number(db, true, id);
	function_put_label(&db->text, function);
	bind_text(db);
	bind_string(db, function->binary->path->raw);
	bind_number(db, true, function->inlined);
}

static void bind_stack(struct database *db, size_t id)
{
	const struct call_node *node = &db->tree.nodes.items[id];

	bind_number(db, true, id);
	bind_number(db, node->caller != NO_CALLER, node->caller);
	bind_number(db, true, node->function);
}

static void bind_sample(struct database *db, size_t index)
{
	const struct timed_sample *sample = &db->job->profile->samples.items[index];
	const struct tally_row *row = &db->tallies[sample->tally->index];
	struct json json = {&db->text};

	bind_number(db, sample->time, sample->time);
	bind_number(db, sample->cpu >= 0, (u32)sample->cpu);
	bind_number(db, true, row->event);
	bind_number(db, true, row->thread);
	bind_number(db, true, row->stack);
	bind_number(db, true, sample->period);
	if (!sample->payload) {
		bind_string(db, NULL);
		return;
	}
	json_begin_object(&json, NULL);
	trace_format_json(sample->tally->event->format, timed_payload(sample), &json);
	json_end_object(&json);
	bind_text(db);
}

static struct error *check(struct database *db, bool succeeded)
{
	TRY_ALLOC(!db->text.failed && !db->failed);
	if (succeeded)
		return NULL;

	/* SQLite's own words for a full disk, a quota and a size limit do not tell them apart. */
	int status = db->call.sqlite3_errcode(db->handle);

	TRY_ALLOC(status != SQLITE_NOMEM);
	if (errno && (status == SQLITE_IOERR || status == SQLITE_FULL))
		return error_from_errno("cannot write %s", db->job->file.path);
	return error_new(ERROR_FAILED, "cannot write %s: %s", db->job->file.path,
			 db->call.sqlite3_errmsg(db->handle));
}

struct table_content {
	const char *name, *row;
	void (*bind)(struct database *db, size_t row);
	size_t count;
};

static struct error *prepare_insert(struct database *db, const struct table_content *table,
				    size_t rows)
{
	db->call.sqlite3_finalize(db->insert);
	text_printf(&db->text, "INSERT INTO %s VALUES %s", table->name, table->row);
	for (size_t i = 1; i < rows; i++)
		text_printf(&db->text, ",%s", table->row);

	int status = db->call.sqlite3_prepare_v2(db->handle, text_string(&db->text), -1,
						 &db->insert, NULL);

	db->text.length = 0;
	return check(db, status == SQLITE_OK);
}

static struct error *fill_table(struct database *db, const struct table_content *table)
{
	for (size_t first = 0; first < table->count; first += ROWS_AT_ONCE) {
		size_t rows = MIN(table->count - first, ROWS_AT_ONCE);

		if (!first || rows < ROWS_AT_ONCE)
			TRY(prepare_insert(db, table, rows));
		db->bound = 0;
		for (size_t i = 0; i < rows; i++)
			table->bind(db, first + i);
		TRY(check(db, db->call.sqlite3_step(db->insert) == SQLITE_DONE));
		db->call.sqlite3_reset(db->insert);
	}
	return NULL;
}

static struct error *number_tallies(struct database *db, const struct profile *profile)
{
	TRY_ALLOC(db->tallies = calloc(profile->tallies.count + 1, sizeof(*db->tallies)));
	VECTOR_EACH(&profile->tallies, each) {
		const struct tally *tally = *each;
		struct tally_row *row = &db->tallies[tally->index];
		u64 thread[] = {tally->source->index, (u32)tally->pid, (u32)tally->tid,
				(uintptr_t)tally->comm};

		row->event = (u32)events_find(&db->job->events, tally->event)->index;
		row->thread = numbering_of(&db->thread_numbers, BYTES_OF_VALUE(thread));
		TRY_ALLOC(!db->thread_numbers.is_new || VECTOR_PUSH(&db->threads, tally));
		TRY_ALLOC(call_tree_add(&db->tree, tally, &row->stack));
	}
	TRY_ALLOC(!db->thread_numbers.failed);
	return NULL;
}

static struct error *execute(struct database *db, const char *sql)
{
	return check(db, db->call.sqlite3_exec(db->handle, sql, NULL, NULL, NULL) == SQLITE_OK);
}

static struct error *fill_database(struct database *db, const char *path)
{
	const struct export_job *job = db->job;

	TRY(check(db, db->call.sqlite3_open_v2(path, &db->handle,
					       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
					       NULL) == SQLITE_OK));
	TRY(execute(db, schema));
	TRY(number_tallies(db, job->profile));

	const struct table_content tables[] = {
		{"recording", "(?,?,?,?,?)", bind_recording, job->session->source_count},
		{"event", "(?,?,?)", bind_event, job->events.all.count},
		{"thread", "(?,?,?,?,?)", bind_thread, db->threads.count},
		{"function", "(?,?,?,?)", bind_function, db->tree.functions.count},
		{"stack", "(?,?,?)", bind_stack, db->tree.nodes.count},
		{"sample", "(?,?,?,?,?,?,?)", bind_sample, job->profile->samples.count},
	};

	for (size_t i = 0; i < COUNT_OF(tables); i++)
		TRY(fill_table(db, &tables[i]));
	return execute(db, "COMMIT");
}

static struct error *write_sqlite(struct export_job *job)
{
	struct database db = {.job = job};

	TRY(library_load("libsqlite3.so.0", "libsqlite3-0", LIBRARY_NAMES(FUNCTIONS), &db.call));
	TRY(new_file_name_draft(&job->file));

	/* SQLite takes a relative path that begins with "file:" for a URI. */
	char *path = realpath(job->file.draft, NULL);
	struct error *error = path ? fill_database(&db, path)
				   : error_from_errno("cannot write %s", job->file.path);

	db.call.sqlite3_finalize(db.insert);
	db.call.sqlite3_close(db.handle);
	free(path);
	text_free(&db.text);
	call_tree_free(&db.tree);
	numbering_free(&db.thread_numbers);
	VECTOR_FREE(&db.threads);
	free(db.tallies);
	return error;
}

const struct export_format sqlite_format = {
	.name = "sqlite",
	.endings = {".sqlite", ".sqlite3", ".db"},
	.holds_many_events = true,
	.needs = {.by_pid = true, .by_tid = true, .timed = true, .payloads = true},
	.write = write_sqlite,
};
