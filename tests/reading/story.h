/* One recording whose text is known by construction, in any layout and of any length. */
#pragma once

#include "support/fake.h"
#include "support/run.h"

#define STORY_FIELD_LIST "comm,pid,tid,cpu,time,period,ip,dso"
#define STORY_FIELDS "-F", STORY_FIELD_LIST

struct story {
	struct fake *fake;
	size_t samples;
	size_t *ends; /* of each sample, in bytes from the first record, before compression */
};

struct story story_create(struct fake_layout layout, size_t samples);
/* What `script` prints of the first `samples`, given STORY_FIELDS. */
const char *story_text(size_t samples);

struct run script_story(const char *path);
/* Fails unless the run printed the first `samples`, and nothing else on standard output. */
void check_story(struct run run, int status, size_t samples, const char *what);

#define STORY(samples, ...) story_create((struct fake_layout){__VA_ARGS__}, samples)
