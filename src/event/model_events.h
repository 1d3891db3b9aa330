/*
 * The events of each model, from libpfm4. They are text, which costs nothing until it is read:
 *
 *	NAME=CODE		an event without unit masks
 *	NAME :MASK=CODE ...	one with them; ":MASK+=CODE" if that one may join others
 *
 * A code is the hexadecimal `config`, followed by "/" and `config1` if it needs that.
 */
#pragma once

#include "event/models.h"

struct model_event {
	struct bytes name, mask; /* the mask has its colon, and may be empty */
	u64 config, config1;
	bool has_config1, combines;
};

/* Set `model`, and leave the rest zero. */
struct model_walk {
	const struct cpu_model *model;
	struct model_event event;
	size_t next_group;
	const char *at;
};

/* Moves `event` on; false after the last. The masks of one event follow each other. */
bool model_walk_next(struct model_walk *walk);
