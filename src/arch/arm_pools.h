/* Finds the data among 32-bit Arm code from the instructions that use it. */
#pragma once

#include "arch/listing.h"

struct data_span arm_data_used(const struct code *code, const struct instruction *instruction,
			       u64 end);
