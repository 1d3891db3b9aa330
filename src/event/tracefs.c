#include "event/tracefs.h"

#include <linux/magic.h>
#include <stdlib.h>
#include <sys/vfs.h>

#include "base/scan.h"
#include "event/pseudo_file.h"

const char *tracefs_root(void)
{
	static const char *const places[] = {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"};
	const char *chosen = secure_getenv("TRACEFS_PATH");
	struct statfs status;

	for (size_t i = 0; !chosen && i < COUNT_OF(places); i++)
		if (statfs(places[i], &status) == 0 &&
		    (status.f_type == TRACEFS_MAGIC || status.f_type == DEBUGFS_MAGIC))
			chosen = places[i];
	return chosen;
}

static struct error *each_of_system(struct arena *arena, const char *folder, const char *system,
				    const char *pattern, tracepoint_visitor *visit, void *context)
{
	struct folder_names events;

	TRY(pseudo_file_list(arena, folder, system, pattern, &events));
	for (size_t i = 0; i < events.count; i++) {
		const char *file = arena_printf(arena, "%s/%s/id", system, events.items[i]), *text;
		u64 id;

		TRY_ALLOC(file);
		TRY(pseudo_file_read(arena, folder, file, &text));
		if (text && whole_number(text, &id))
			TRY(visit(context, system, events.items[i], id));
	}
	return NULL;
}

struct error *tracefs_each(struct arena *arena, const char *systems, const char *events,
			   tracepoint_visitor *visit, void *context)
{
	const char *root = tracefs_root();
	struct folder_names names;

	if (!root)
		return error_new(ERROR_FAILED, "tracefs is not mounted; as root, run: "
					       "mount -t tracefs nodev /sys/kernel/tracing");

	const char *folder = arena_printf(arena, "%s/events", root);

	TRY_ALLOC(folder);
	TRY(pseudo_file_list(arena, root, "events", systems, &names));
	for (size_t i = 0; i < names.count; i++)
		TRY(each_of_system(arena, folder, names.items[i], events, visit, context));
	return NULL;
}
