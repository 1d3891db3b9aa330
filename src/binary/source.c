/*
 * Makes frames from what DWARF says. The DWARF belongs to a file, which several binaries may
 * share, while a frame names functions of one binary. No lock is taken for a frame that exists.
 */
#include "binary/source.h"

#include "binary/demangle.h"
#include "binary/dwarf/dwarf.h"
#include "binary/elf/relocate.h"
#include "binary/jit/jit_code.h"
#include "binary/search/search.h"
#include "binary/state.h"

typedef const struct source_frame *_Atomic frame_slot;

/* The frame for a row of a line table. Now and then one row spans several scopes. */
struct row_frame {
	struct source_frame frame;
	const struct scope *scope;
	const struct row_frame *next;
};

/* What one binary has made of one unit, either with lines or without. */
struct unit_frames {
	const struct scopes *scopes;
	const struct lines *lines; /* NULL: without */
	frame_slot *of_scope;	   /* has the scope's function and its callers, but no line */
	/* Units that share a line table share these too. */
	const struct row_frame *_Atomic *of_row;
	const struct name *_Atomic *paths;
};

struct binary_frames {
	struct binary *binary;
	struct binary_store *store;
	struct dwarf *dwarf;
	struct symbol_source source;		 /* how offsets become the addresses of `dwarf` */
	struct unit_frames *_Atomic (*units)[2]; /* by index, and by whether they have lines */

	pthread_mutex_t lock;
	struct table by_string, by_name; /* inlined functions */
	struct table checksums;		 /* by path */
};

/* For all binaries without DWARF. */
static const struct binary_frames no_frames;

static struct binary_frames *create_frames(struct binary *binary)
{
	struct binary_store *store = binary->state->binaries->store;
	struct symbol_source source;
	struct image *image = search_debug_image(binary, &source);
	struct dwarf *dwarf = image ? image_dwarf(&store->files, image) : NULL;
	struct binary_frames *frames = dwarf ? store_alloc(store, sizeof(*frames)) : NULL;

	if (!frames)
		return NULL;
	if (image->file->header.e_type == ET_REL)
		source.shift += RELOCATED_CODE_ADDRESS;
	*frames = (struct binary_frames){binary, store, dwarf, source};
	frames->units = store_alloc(store, dwarf->file->units.count * sizeof(*frames->units));
	if (!frames->units)
		return NULL;
	pthread_mutex_init(&frames->lock, NULL);
	return frames;
}

void binary_frames_free(struct binary_frames *frames)
{
	if (!frames || !frames->dwarf)
		return;
	table_free(&frames->by_string);
	table_free(&frames->by_name);
	table_free(&frames->checksums);
	pthread_mutex_destroy(&frames->lock);
}

static __attribute__((noinline)) struct binary_frames *load_frames(struct binary *binary)
{
	binary_load(binary);

	struct binary_frames *frames = create_frames(binary);

	if (!atomic_compare_exchange_strong(&binary->state->frames, &(struct binary_frames *){NULL},
					    frames ? frames : (struct binary_frames *)&no_frames))
		binary_frames_free(frames);
	return binary->state->frames;
}

/* Takes the text. NULL if it is empty. */
static const struct name *intern(struct binary_store *store, struct text *text)
{
	struct bytes raw = text_bytes(text);
	const struct name *name = raw.size ? names_intern(store->names, raw) : NULL;

	store_note_memory(store, !text->failed && (name || !raw.size));
	text_free(text);
	return name;
}

/* Needs the lock. */
static struct function *function_named(struct binary_frames *frames, const char *string)
{
	struct text text = {0};

	text_demangled(&text, bytes_of(string));

	const struct name *name = intern(frames->store, &text);
	struct function *function = table_get(&frames->by_name, (uintptr_t)name);

	if (function || !name || !(function = store_alloc(frames->store, sizeof(*function))))
		return function;
	*function = (struct function){name, frames->binary, .inlined = true};
	return store_note_memory(frames->store,
				 table_set(&frames->by_name, (uintptr_t)name, function))
		       ? function
		       : NULL;
}

static const struct function *function_of(struct binary_frames *frames, const char *string)
{
	pthread_mutex_lock(&frames->lock);

	struct function *function = table_get(&frames->by_string, (uintptr_t)string);

	if (!function && (function = function_named(frames, string)))
		store_note_memory(frames->store,
				  table_set(&frames->by_string, (uintptr_t)string, function));
	pthread_mutex_unlock(&frames->lock);
	return function;
}

static void keep_checksum(struct binary_frames *frames, const struct name *path, const u8 *checksum)
{
	if (!path || !checksum)
		return;
	pthread_mutex_lock(&frames->lock);
	store_note_memory(frames->store,
			  table_set(&frames->checksums, (uintptr_t)path, (void *)checksum));
	pthread_mutex_unlock(&frames->lock);
}

const u8 *binary_source_checksum(struct binary *binary, const struct name *path)
{
	struct binary_frames *frames = binary->state->frames;

	if (!frames || !frames->dwarf)
		return NULL;
	pthread_mutex_lock(&frames->lock);

	const u8 *checksum = table_get(&frames->checksums, (uintptr_t)path);

	pthread_mutex_unlock(&frames->lock);
	return checksum;
}

static const struct name *path_of(struct binary_frames *frames, struct unit_frames *unit, u32 file)
{
	if (file >= unit->lines->files.count)
		return NULL;
	if (!unit->paths[file]) {
		struct text text = {0};

		text_line_file(&text, unit->lines, file);
		unit->paths[file] = intern(frames->store, &text);
		keep_checksum(frames, unit->paths[file], unit->lines->files.items[file].checksum);
	}
	return unit->paths[file];
}

static const struct source_frame *
frame_of_scope(struct binary_frames *frames, struct unit_frames *unit, const struct scope *scope);

/* Fills in a frame at a line of `scope`, or of the real function if that is NULL. */
static bool fill_frame(struct binary_frames *frames, struct unit_frames *unit,
		       const struct scope *scope, u32 file, u32 line, struct source_frame *frame)
{
	const struct source_frame *model = scope ? frame_of_scope(frames, unit, scope) : NULL;

	*frame = model ? *model : (struct source_frame){0};
	if (unit->lines) {
		frame->file = path_of(frames, unit, file);
		frame->line = line;
	}
	return model || !scope;
}

/* Threads that get here together make equal frames, so either may store its own. */
static const struct source_frame *
frame_of_scope(struct binary_frames *frames, struct unit_frames *unit, const struct scope *scope)
{
	if (unit->of_scope[scope->index])
		return unit->of_scope[scope->index];

	const char *name = scope_name(unit->scopes, scope);
	const struct function *function = function_of(frames, name && *name ? name : "??");
	struct source_frame *pair = store_alloc(frames->store, 2 * sizeof(*pair));

	if (!function || !pair ||
	    !fill_frame(frames, unit, scope->outer, scope->call_file, scope->call_line, &pair[1]))
		return NULL;
	pair[0] = (struct source_frame){function, .outer = &pair[1]};
	unit->of_scope[scope->index] = pair;
	return pair;
}

static const struct source_frame *frame_of_row(struct binary_frames *frames,
					       struct unit_frames *unit, const struct line_row *row,
					       const struct scope *scope)
{
	const struct row_frame *_Atomic *slot = &unit->of_row[row - unit->lines->rows.items];
	const struct row_frame *first = *slot;

	for (const struct row_frame *known = first; known; known = known->next)
		if (known->scope == scope)
			return &known->frame;

	struct row_frame *made = store_alloc(frames->store, sizeof(*made));

	if (!made || !fill_frame(frames, unit, scope, row->file, row->line, &made->frame))
		return NULL;
	made->scope = scope;
	made->next = first;
	*slot = made; /* what another thread has put there meanwhile will be made again */
	return &made->frame;
}

static struct unit_frames *frames_of_unit(struct binary_frames *frames, const struct unit *unit,
					  bool with_lines);

static bool add_lines(struct binary_frames *frames, const struct unit *unit,
		      struct unit_frames *made)
{
	const struct lines *lines = dwarf_lines(frames->dwarf, unit);

	if (!lines)
		return false;
	made->lines = lines;
	if (lines->unit == unit) {
		made->of_row =
			store_alloc(frames->store, lines->rows.count * sizeof(*made->of_row));
		made->paths = store_alloc(frames->store, lines->files.count * sizeof(*made->paths));
		return made->of_row && made->paths;
	}

	const struct unit_frames *reader = frames_of_unit(frames, lines->unit, true);

	if (reader) {
		made->of_row = reader->of_row;
		made->paths = reader->paths;
	}
	return reader;
}

static __attribute__((noinline)) struct unit_frames *
load_unit(struct binary_frames *frames, const struct unit *unit, bool with_lines)
{
	const struct scopes *scopes = dwarf_scopes(frames->dwarf, unit);
	struct unit_frames *made =
		scopes ? store_alloc(frames->store,
				     sizeof(*made) + scopes->count * sizeof(frame_slot))
		       : NULL;

	if (!made)
		return NULL;
	*made = (struct unit_frames){scopes, .of_scope = (void *)(made + 1)};
	if (with_lines && !add_lines(frames, unit, made))
		return NULL;
	frames->units[unit->index][with_lines] = made;
	return made;
}

static struct unit_frames *frames_of_unit(struct binary_frames *frames, const struct unit *unit,
					  bool with_lines)
{
	struct unit_frames *known = frames->units[unit->index][with_lines];

	return likely(known) ? known : load_unit(frames, unit, with_lines);
}

static const struct source_frame *frame_at(struct binary_frames *frames, u64 address,
					   bool with_lines)
{
	const struct unit *hit = dwarf_unit_at(frames->dwarf, address);

	if (!hit)
		return NULL;

	struct unit_frames *unit = frames_of_unit(frames, hit, with_lines);

	if (!unit)
		return NULL;

	const struct scope *scope = scopes_find(unit->scopes, address);
	const struct line_row *row = with_lines ? lines_find(unit->lines, address) : NULL;

	if (row)
		return frame_of_row(frames, unit, row, scope);
	return scope ? frame_of_scope(frames, unit, scope) : NULL;
}

const struct source_frame *binary_source_at(struct binary *binary, u64 offset, bool with_lines)
{
	struct binary_frames *frames = binary->state->frames;
	u64 address;

	if (unlikely(!frames))
		frames = load_frames(binary);
	if (!frames->dwarf)
		return with_lines ? jit_source_at(binary, offset) : NULL;
	if (!source_address_of(&frames->source, offset, &address))
		return NULL;
	return frame_at(frames, address, with_lines);
}
