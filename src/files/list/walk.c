#include "files/list/walk.h"

#include <dirent.h>
#include <errno.h>

struct walk {
	bool recursive;
	struct summaries *found;
	struct notes *notes;
	VECTOR(const char *) folders; /* still to be read */
	struct arena arena;
};

static mode_t type_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

bool is_folder(const char *path)
{
	return S_ISDIR(type_of(path));
}

/* A bare "-" would mean standard input, and any other leading dash an option. */
static const char *join(struct walk *walk, const char *folder, const char *name)
{
	if (strcmp(folder, ".") == 0 && name[0] != '-')
		return arena_string(&walk->arena, bytes_of(name));
	return arena_printf(&walk->arena, "%s%s%s", folder,
			    folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

/* From `perf record --threads` or `--kcore`. An ordinary recording may be called "data" too. */
static struct error *is_directory_recording(struct walk *walk, const char *folder, bool *result)
{
	const char *head = join(walk, folder, "data"), *first_part = join(walk, folder, "data.0");
	const char *kcore = join(walk, folder, "kcore_dir");
	struct recording *recording = NULL;

	TRY_ALLOC(head && kcore && first_part);
	if (S_ISREG(type_of(head)))
		TRY(error_forgive(recording_open_description(head, &recording)));
	*result = recording && (recording->form == FORM_DIRECTORY || type_of(kcore) ||
				(recording->features_lost && type_of(first_part)));
	recording_close(recording);
	return NULL;
}

static struct error *take_folder(struct walk *walk, const char *path, bool enter)
{
	bool is_recording = false;

	TRY(is_directory_recording(walk, path, &is_recording));
	if (is_recording)
		return summaries_add(walk->found, path);
	TRY_ALLOC(!enter || VECTOR_PUSH(&walk->folders, path));
	return NULL;
}

/* Links to folders are not entered, so there are no loops. */
static struct error *take_entry(struct walk *walk, const char *folder, const struct dirent *entry)
{
	if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
		return NULL;

	const char *path = join(walk, folder, entry->d_name);
	struct stat status;

	TRY_ALLOC(path);
	if (entry->d_type == DT_REG || !is_folder(path))
		return summaries_add(walk->found, path);
	return take_folder(walk, path,
			   walk->recursive && lstat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

static struct error *read_folder(struct walk *walk, const char *folder)
{
	struct error *error = NULL;
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, versionsort);

	TRY_ALLOC(count >= 0 || errno != ENOMEM);
	if (count < 0)
		notes_add(walk->notes, "%s: cannot list the folder: %s", folder, strerror(errno));
	for (int i = 0; i < count; i++) {
		if (!error)
			error = take_entry(walk, folder, entries[i]);
		free(entries[i]);
	}
	free(entries);
	return error;
}

struct error *walk_path(const char *path, bool recursive, struct summaries *found,
			struct notes *notes)
{
	if (!is_folder(path))
		return summaries_add(found, strcmp(path, "-") == 0 ? "./-" : path);

	struct walk walk = {recursive, found, notes};
	struct error *error = take_folder(&walk, path, true);

	for (size_t next = 0; !error && next < walk.folders.count; next++)
		error = read_folder(&walk, walk.folders.items[next]);
	VECTOR_FREE(&walk.folders);
	arena_free(&walk.arena);
	return error;
}
