#include "event/pmu.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/cursor.h"
#include "base/scan.h"

static struct error *read_pmu(struct arena *arena, struct pmu *pmu, bool *usable)
{
	const char *type;
	u64 number = 0;

	TRY(pseudo_file_read(arena, pmu->path, "type", &type));
	*usable = type && whole_number(type, &number);
	pmu->type = (u32)number;
	TRY(pseudo_file_read(arena, pmu->path, "cpus", &pmu->cpus));
	pmu->is_core = pmu->cpus || strcmp(pmu->name, "cpu") == 0;
	return pmu->cpus ? NULL : pseudo_file_read(arena, pmu->path, "cpumask", &pmu->cpus);
}

struct error *pmus_read(struct arena *arena, struct pmus *pmus)
{
	const char *sysfs = secure_getenv("SYSFS_PATH");
	const char *root = arena_printf(arena, "%s/bus/event_source", sysfs ? sysfs : "/sys");
	struct folder_names names;
	size_t cores = 0;

	TRY_ALLOC(root);
	TRY(pseudo_file_list(arena, root, "devices", "*", &names));
	*pmus = (struct pmus){arena_array(arena, names.count + 1, sizeof(struct pmu))};
	TRY_ALLOC(pmus->items);
	for (size_t i = 0; i < names.count; i++) {
		struct pmu pmu = {names.items[i],
				  arena_printf(arena, "%s/devices/%s", root, names.items[i])};
		bool usable;

		TRY_ALLOC(pmu.path);
		TRY(read_pmu(arena, &pmu, &usable));
		/* A kind of core whose CPUs are all offline has an empty list. */
		if (usable && !(pmu.cpus && !*pmu.cpus)) {
			pmus->items[pmus->count++] = pmu;
			cores += pmu.is_core;
		}
	}
	pmus->hybrid = cores > 1;
	return NULL;
}

static bool name_matches(const char *name, const char *pattern)
{
	size_t length = strlen(pattern);
	u64 instance;

	if (fnmatch(pattern, name, 0) == 0)
		return true;
	if (strncmp(name, pattern, length) != 0)
		return false;
	return name[length] == '_' && whole_hex_number(name + length + 1, &instance);
}

bool pmu_matches(const struct pmu *pmu, const char *pattern)
{
	static const char prefix[] = "uncore_";

	return name_matches(pmu->name, pattern) ||
	       (strncmp(pmu->name, prefix, strlen(prefix)) == 0 &&
		name_matches(pmu->name + strlen(prefix), pattern));
}

static bool describes_alias(const char *name)
{
	static const char *const endings[] = {".scale", ".unit", ".per-pkg", ".snapshot"};
	const char *ending = strrchr(name, '.');

	for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
		if (strcmp(ending, endings[i]) == 0)
			return true;
	return false;
}

struct error *pmu_alias_names(struct arena *arena, const struct pmu *pmu,
			      struct folder_names *names)
{
	size_t kept = 0;

	TRY(pseudo_file_list(arena, pmu->path, "events", "*", names));
	for (size_t i = 0; i < names->count; i++)
		if (!describes_alias(names->items[i]))
			names->items[kept++] = names->items[i];
	names->count = kept;
	return NULL;
}

static struct error *read_alias_file(struct arena *arena, const struct pmu *pmu, const char *name,
				     const char *ending, const char **text)
{
	const char *file = arena_printf(arena, "events/%s%s", name, ending);

	TRY_ALLOC(file);
	return pseudo_file_read(arena, pmu->path, file, text);
}

struct error *pmu_find_alias(struct arena *arena, const struct pmu *pmu, const char *name,
			     struct pmu_alias *alias)
{
	struct folder_names names;

	*alias = (struct pmu_alias){0};
	TRY(pmu_alias_names(arena, pmu, &names));
	for (size_t i = 0; i < names.count && !alias->terms; i++) {
		const char *scale = NULL;

		if (strcasecmp(names.items[i], name) != 0)
			continue;
		TRY(read_alias_file(arena, pmu, names.items[i], "", &alias->terms));
		TRY(read_alias_file(arena, pmu, names.items[i], ".unit", &alias->unit));
		TRY(read_alias_file(arena, pmu, names.items[i], ".scale", &scale));
		alias->scale = scale ? strtod(scale, NULL) : 0;
	}
	return NULL;
}

u64 *attr_config_named(struct attr *attr, struct bytes name)
{
	static const char *const names[] = {"config", "config1", "config2", "config3", "config4"};
	u64 *members[] = {&attr->config, &attr->config1, &attr->config2, &attr->config3,
			  &attr->config4};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (bytes_equal(name, bytes_of(names[i])))
			return members[i];
	return NULL;
}

/* The mask of ":0-7,32-35"; 0 if that is not its form. */
static u64 format_mask(const char *at)
{
	u64 mask = 0, first, last;

	for (char separator = ':'; scan_char(&at, separator); separator = ',') {
		if (!scan_range(&at, &first, &last) || last > 63)
			return 0;
		while (first <= last)
			mask |= BIT(first++);
	}
	return *at ? 0 : mask;
}

struct error *pmu_format_apply(const char *format, u64 value, struct attr *attr)
{
	size_t length = strcspn(format, ":");
	u64 *config = attr_config_named(attr, (struct bytes){(const u8 *)format, length});
	u64 mask = format_mask(format + length);

	if (!config || !mask)
		return error_new(ERROR_FAILED, "its format '%s' is not understood", format);

	u64 largest = UINT64_MAX >> (64 - __builtin_popcountll(mask));

	if (value > largest)
		return error_new(ERROR_USAGE, "it is at most 0x%" PRIx64, largest);
	*config &= ~mask;
	for (; mask; mask &= mask - 1, value >>= 1)
		if (value & 1)
			*config |= mask & -mask;
	return NULL;
}
