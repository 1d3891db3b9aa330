/* Runs the program of a call frame entry, which builds its table row by row. */
#include <dwarf.h>

#include "binary/frames/cfi.h"

/* Compilers remember one row at a time. */
enum { REMEMBERED_ROWS = 4, OPERAND_MASK = 0x3f, NEGATE_RA_STATE_WITH_PC = 0x2c };

struct row {
	struct saved_register cfa;
	u64 listed; /* a bit for each slot that has changed its place */
	struct saved_register saved[UNWIND_SLOTS + 1];
};

struct interpreter {
	const struct cfi *cfi;
	const struct cfi_entry *entry;
	const struct unwinding *unwinding;
	struct cursor program;
	u64 location;
	struct row row, initial, remembered[REMEMBERED_ROWS];
	size_t depth;
};

static u8 slot_of(const struct interpreter *self, u64 number)
{
	const struct unwinding *unwinding = self->unwinding;

	if (number &&
	    (number == unwinding->link_numbers[0] ||
	     (number == unwinding->link_numbers[1] && number == self->entry->return_column)))
		return unwinding->link_slot;
	if (number < unwinding->slot_count &&
	    !(unwinding->link_numbers[0] && number == unwinding->link_slot))
		return (u8)number;
	return number == self->entry->return_column ? RESUME_SLOT : NO_SLOT;
}

static u8 next_slot(struct interpreter *self)
{
	return slot_of(self, cursor_varint(&self->program));
}

static s32 next_offset(struct interpreter *self, bool is_signed)
{
	u64 factored = is_signed ? (u64)cursor_signed_varint(&self->program)
				 : cursor_varint(&self->program);

	return (s32)(factored * (u64)self->entry->data_factor);
}

/* Steps over an expression, and gives its place. */
static s32 next_expression(struct interpreter *self)
{
	s32 offset = (s32)(self->program.at - self->cfi->bytes.data);

	cursor_skip(&self->program, cursor_varint(&self->program));
	return offset;
}

static void set(struct interpreter *self, u8 slot, enum recovery how, s32 value)
{
	if (slot == NO_SLOT)
		return;
	self->row.listed |= BIT(slot);
	self->row.saved[slot] = (struct saved_register){slot, how, value};
}

static void keep_value(struct interpreter *self, u8 slot)
{
	if (slot != NO_SLOT)
		self->row.listed &= ~BIT(slot);
}

static void restore(struct interpreter *self, u8 slot)
{
	keep_value(self, slot);
	if (slot != NO_SLOT && self->initial.listed & BIT(slot))
		set(self, slot, self->initial.saved[slot].how, self->initial.saved[slot].value);
}

/* The instructions whose first operand is the register that they are about. */
static bool place_register(struct interpreter *self, u8 opcode)
{
	u8 slot = next_slot(self);

	switch (opcode) {
	case DW_CFA_offset_extended:
	case DW_CFA_offset_extended_sf:
		set(self, slot, SAVED_AT_CFA,
		    next_offset(self, opcode == DW_CFA_offset_extended_sf));
		return true;
	case DW_CFA_GNU_negative_offset_extended:
		set(self, slot, SAVED_AT_CFA, (s32) - (u32)next_offset(self, false));
		return true;
	case DW_CFA_val_offset:
	case DW_CFA_val_offset_sf:
		set(self, slot, EQUALS_CFA, next_offset(self, opcode == DW_CFA_val_offset_sf));
		return true;
	case DW_CFA_register:
		set(self, slot, SAVED_IN_SLOT, next_slot(self));
		return true;
	case DW_CFA_expression:
		set(self, slot, SAVED_AT_EXPRESSION, next_expression(self));
		return true;
	case DW_CFA_val_expression:
		set(self, slot, EQUALS_EXPRESSION, next_expression(self));
		return true;
	case DW_CFA_undefined:
		set(self, slot, NOT_SAVED, 0);
		return true;
	case DW_CFA_same_value:
		keep_value(self, slot);
		return true;
	case DW_CFA_restore_extended:
		restore(self, slot);
		return true;
	default:
		return false;
	}
}

static bool place_frame(struct interpreter *self, u8 opcode)
{
	struct saved_register *cfa = &self->row.cfa;

	if (opcode == DW_CFA_def_cfa_expression) {
		*cfa = (struct saved_register){NO_SLOT, EQUALS_EXPRESSION, next_expression(self)};
		return true;
	}
	if (opcode != DW_CFA_def_cfa_offset && opcode != DW_CFA_def_cfa_offset_sf) {
		cfa->slot = next_slot(self);
		cfa->how = EQUALS_CFA;
	}
	if (opcode == DW_CFA_def_cfa_sf || opcode == DW_CFA_def_cfa_offset_sf)
		cfa->value = next_offset(self, true);
	else if (opcode != DW_CFA_def_cfa_register)
		cfa->value = (s32)cursor_varint(&self->program);
	return true;
}

static bool advance(struct interpreter *self, u64 steps)
{
	self->location += steps * self->entry->code_factor;
	return true;
}

static bool run_extended(struct interpreter *self, u8 opcode)
{
	switch (opcode) {
	case DW_CFA_nop:
	/* On arm64 this toggles whether the return address is signed. It is stripped anyway. */
	case DW_CFA_GNU_window_save:
	case NEGATE_RA_STATE_WITH_PC:
		return true;
	case DW_CFA_GNU_args_size:
		cursor_varint(&self->program);
		return true;
	case DW_CFA_set_loc:
		self->location =
			cfi_pointer(self->cfi, &self->program, self->entry->pointer_encoding);
		return true;
	case DW_CFA_advance_loc1:
	case DW_CFA_advance_loc2:
	case DW_CFA_advance_loc4:
		return advance(self,
			       cursor_sized(&self->program, 1U << (opcode - DW_CFA_advance_loc1)));
	case DW_CFA_MIPS_advance_loc8:
		return advance(self, cursor_u64(&self->program));
	case DW_CFA_remember_state:
		if (self->depth == REMEMBERED_ROWS)
			return false;
		self->remembered[self->depth++] = self->row;
		return true;
	case DW_CFA_restore_state:
		if (!self->depth)
			return false;
		self->row = self->remembered[--self->depth];
		return true;
	case DW_CFA_def_cfa:
	case DW_CFA_def_cfa_sf:
	case DW_CFA_def_cfa_register:
	case DW_CFA_def_cfa_offset:
	case DW_CFA_def_cfa_offset_sf:
	case DW_CFA_def_cfa_expression:
		return place_frame(self, opcode);
	default:
		return place_register(self, opcode);
	}
}

static bool run(struct interpreter *self, struct cursor program, u64 address)
{
	self->program = program;
	while (cursor_left(&self->program) && self->location <= address) {
		u8 opcode = cursor_u8(&self->program), operand = opcode & OPERAND_MASK;

		if (opcode - operand == DW_CFA_advance_loc)
			advance(self, operand);
		else if (opcode - operand == DW_CFA_offset)
			set(self, slot_of(self, operand), SAVED_AT_CFA, next_offset(self, false));
		else if (opcode - operand == DW_CFA_restore)
			restore(self, slot_of(self, operand));
		else if (!run_extended(self, opcode))
			return false;
	}
	return !self->program.overrun;
}

bool cfi_rule(const struct cfi *cfi, const struct cfi_entry *entry,
	      const struct unwinding *unwinding, u64 address, struct unwind_rule *rule)
{
	struct interpreter self; /* large, so only what is read first is set */

	self.cfi = cfi;
	self.entry = entry;
	self.unwinding = unwinding;
	self.location = entry->start;
	self.depth = 0;
	self.row = (struct row){.cfa = {NO_SLOT, NOT_SAVED}};
	self.initial.listed = 0;
	if (!run(&self, entry->common_program, address))
		return false;
	self.initial = self.row;
	if (!run(&self, entry->program, address))
		return false;

	rule->cfa = self.row.cfa;
	rule->return_slot = slot_of(&self, entry->return_column);
	rule->signal_frame = entry->signal_frame;
	rule->outermost = self.row.listed & BIT(rule->return_slot) &&
			  self.row.saved[rule->return_slot].how == NOT_SAVED;
	rule->table = cfi->bytes;
	rule->count = 0;
	for (u64 slots = self.row.listed; slots; slots &= slots - 1)
		rule->saved[rule->count++] = self.row.saved[__builtin_ctzll(slots)];
	return rule->outermost || rule->cfa.how != NOT_SAVED;
}
