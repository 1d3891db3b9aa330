/* Reads a recording as the commands do, but in this process. */
#pragma once

#include "format/packed/manifest.h"
#include "fuzz/target.h"

enum view {
	VIEW_SCRIPT,
	VIEW_SCRIPT_JSON,
	VIEW_SCRIPT_SYMBOLS,
	VIEW_REPORT,
	VIEW_DOCTOR,
	/* Those above look for names. */
	VIEW_SCRIPT_HARDWARE,
	VIEW_SCRIPT_PIPED,
	VIEW_REPORT_JSON,
	VIEW_CONVERT,
	VIEW_INFO,
	VIEW_INFO_JSON,
	VIEW_LISTS,
	VIEW_STATS,
	VIEW_DESCRIPTION,
	VIEW_COUNT,
	NAMING_VIEW_COUNT = VIEW_SCRIPT_HARDWARE,
};

/* The recording that the views read. */
#define INPUT_PATH "input.data"
/* A sound recording in the target's folder, for inputs that are only a part of one. */
#define SCENE_PATH "scene.data"
#define SCENE_PROGRAM "/work/app"
#define SCENE_JITDUMP "/work/jit-7.dump"
#define SCENE_JIT_MAP "/tmp/perf-8.map"

void input_write(struct bytes content);
void input_write_after_scene(struct bytes content);
/* The scene, with `content` as its one packed file. */
void input_pack(struct packed_entry entry, struct bytes content);

/* The length of what it printed. */
size_t view_input(enum view view);
