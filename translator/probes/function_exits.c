// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A breakpoint must be on an instruction, so only bytes that control is known to reach get one.
 * They are found by following branches from the entry, into cold parts and tail-called functions.
 *
 * What is left over may be data, or code that a jump table or an exception leads to. It is decoded
 * speculatively. An exit in it counts only if the CFI describes its epilogue. Any other makes the
 * list incomplete, and the runtime then catches the return at the caller instead.
 */
#include "translator/probes/function_exits.h"

#include <dwarf.h>

#include "formats/breakpoints.h"
#include "translator/abi.h"
#include "translator/probes/jumps.h"
#include "translator/probes/stack_depth.h"

#define MOST_REGIONS 32

/* What is known about a byte. */
#define STARTS_INSTRUCTION 0x1
#define INSIDE_INSTRUCTION 0x2
#define IS_REACHED 0x4 /* and not only by speculation */

struct region {
	struct address_range range;
	const uint8_t *code;
	size_t available; /* bytes from `code` on, which may go past the range */
	uint8_t *marks;
	bool is_own;	  /* a part of the function, and not of one that it tail-calls */
	bool is_compiled; /* so a call returns to an instruction, if it returns */
};

struct path {
	uint64_t address;
	bool is_reached;
	bool follows_call; /* which may never return */
	struct stack_depth depth;
};

struct candidate {
	struct sp_exit exit;
	const struct region *region;
	uint64_t address;
	bool may_be_switch;
};

struct analysis {
	const struct code_map *map;
	uint64_t entry;
	bool follows_tail_calls;
	struct region regions[MOST_REGIONS];
	size_t region_count;
	VECTOR(struct path) paths;
	VECTOR(struct candidate) candidates;
	struct stack_depth depth; /* on the path that is being followed */
	bool is_incomplete, moves_return_address;
	bool has_switch, has_unreached_code;
};

static uint8_t *mark_at(const struct region *region, uint64_t address)
{
	return &region->marks[address - region->range.start];
}

static struct region *add_region(struct analysis *analysis, struct address_range range)
{
	size_t available;
	const uint8_t *code = object_bytes_at(analysis->map->object, range.start, &available);

	if (!code || range.end <= range.start || range.end - range.start > available ||
	    analysis->region_count == MOST_REGIONS)
		return NULL;
	analysis->regions[analysis->region_count] = (struct region){
		.range = range,
		.code = code,
		.available = available,
		.marks = must_alloc(range.end - range.start),
		.is_compiled = code_is_go(analysis->map, range.start),
	};
	return &analysis->regions[analysis->region_count++];
}

static struct region *known_region(struct analysis *analysis, uint64_t address)
{
	for (size_t i = 0; i < analysis->region_count; i++)
		if (address >= analysis->regions[i].range.start &&
		    address < analysis->regions[i].range.end)
			return &analysis->regions[i];
	return NULL;
}

static void add_path(struct analysis *analysis, uint64_t address, bool is_reached)
{
	array_push(&analysis->paths, { address, is_reached, false, analysis->depth });
}

static void add_candidate(struct analysis *analysis, const struct region *region,
			  const struct instruction *instruction, enum sp_exit_kind kind)
{
	struct candidate candidate = {
		.exit = { .kind = kind, .is_own = region->is_own, .popped = instruction->popped },
		.region = region,
		.address = instruction->address,
	};
	const struct sp_jump_target *target = &candidate.exit.target;

	if (kind != SP_EXIT_RETURN &&
	    !describe_jump(analysis->map, instruction,
			   region->code + (instruction->address - region->range.start),
			   &candidate.exit)) {
		analysis->is_incomplete = true;
		return;
	}
	/* A jump after an epilogue is a tail call, and so is one through a single pointer. */
	if (instruction->is_indirect && (!target->is_loaded || target->scale)) {
		uint64_t row_start = 0;

		frame_state_at(analysis->map, instruction->address, &row_start);
		candidate.may_be_switch = row_start <= region->range.start;
	}
	array_push(&analysis->candidates, candidate);
}

static void follow_direct_jump(struct analysis *analysis, const struct region *region,
			       const struct instruction *jump, bool is_reached)
{
	struct region *target = known_region(analysis, jump->target);
	struct address_range range;

	if (jump->target == analysis->entry) {
		add_candidate(analysis, region, jump,
			      region->is_own ? SP_EXIT_LOOP : SP_EXIT_RECURSION);
		return;
	}
	if (!target && code_is_in_plt(analysis->map, jump->target)) {
		add_candidate(analysis, region, jump, SP_EXIT_TAIL_CALL);
		return;
	}
	if (!target) {
		/* A jump that takes the frame along goes to a cold part, if only a nameless one. */
		bool is_own = region->is_own &&
			      frame_state_at(analysis->map, jump->address, NULL) == FRAME_PRESENT;

		if ((is_own || analysis->follows_tail_calls) &&
		    code_range_at(analysis->map, jump->target, &range))
			target = add_region(analysis, range);
		if (target)
			target->is_own = is_own;
	}
	if (!target) {
		analysis->is_incomplete = true;
		return;
	}
	add_path(analysis, jump->target, is_reached);
	if (target != region && !target->is_own)
		array_push(
			&analysis->candidates,
			{ .exit.kind = SP_EXIT_CALLEE, .region = target, .address = jump->target });
}

/*
 * The straight-line code from `run_start` ends with an exit. If it starts with a frame and CFI says
 * at one of its instructions that the frame is gone, then it is an epilogue.
 */
static void confirm_epilogue(struct analysis *analysis, const struct region *region,
			     uint64_t run_start, uint64_t exit)
{
	uint64_t row_start;

	if (frame_state_at(analysis->map, exit, &row_start) == FRAME_ABSENT &&
	    row_start > run_start && (*mark_at(region, row_start) & STARTS_INSTRUCTION) &&
	    frame_state_at(analysis->map, run_start, NULL) == FRAME_PRESENT)
		add_path(analysis, row_start, true);
}

/* i386 code gets its own address from "mov (%esp), REGISTER; ret". */
static bool is_pc_thunk(const struct code_map *map, uint64_t address)
{
	size_t size;
	const uint8_t *code = object_bytes_at(map->object, address, &size);

	return map->machine == SP_UNWIND_I386 && code && size >= 4 && code[0] == 0x8b &&
	       (code[1] & 0xc7) == 0x04 && code[2] == 0x24 && code[3] == 0xc3;
}

static void follow_call(struct analysis *analysis, const struct region *region,
			const struct instruction *call, bool is_reached)
{
	const uint64_t next = call->address + call->length;

	/* It may never return, and then what follows has the frame of some other path. */
	analysis->depth = NO_DEPTH;
	/* Such as a retpoline, or a call over data whose address is wanted. */
	if (!call->is_indirect && call->target != next && call->target != analysis->entry &&
	    call->target > region->range.start && call->target < region->range.end) {
		analysis->is_incomplete = true;
		add_path(analysis, call->target, is_reached);
		return;
	}
	/* Data may follow a call. Within a frame, the CFI keeps it from being taken for an exit. */
	if (is_reached && next < region->range.end &&
	    (region->is_compiled || call->target == next ||
	     is_pc_thunk(analysis->map, call->target) ||
	     frame_state_at(analysis->map, call->address, NULL) == FRAME_PRESENT))
		array_push(&analysis->paths, { next, true, true, NO_DEPTH });
}

static void follow_branch(struct analysis *analysis, const struct region *region,
			  const struct instruction *branch, bool is_reached)
{
	const uint64_t next = branch->address + branch->length;

	if (branch->flow == FLOW_CALL) {
		follow_call(analysis, region, branch, is_reached);
	} else if (branch->flow == FLOW_JUMP && !branch->is_indirect) {
		follow_direct_jump(analysis, region, branch, is_reached);
		if (branch->is_conditional && next < region->range.end)
			add_path(analysis, next, is_reached);
		else if (branch->is_conditional)
			analysis->is_incomplete = true;
	} else if (branch->flow == FLOW_JUMP || branch->flow == FLOW_RETURN) {
		if (frame_state_at(analysis->map, branch->address, NULL) != FRAME_PRESENT)
			add_candidate(analysis, region, branch,
				      branch->flow == FLOW_RETURN ? SP_EXIT_RETURN
								  : SP_EXIT_TAIL_CALL);
		else if (branch->flow == FLOW_JUMP && region->is_own)
			analysis->has_switch = true;
		else /* A callee's jump table may lead to a cold part, and those are not known. */
			analysis->is_incomplete = true;
	} else if (branch->flow == FLOW_OTHER) {
		analysis->is_incomplete = true;
	}
}

/* Decodes straight-line code, up to its first branch. */
static void follow_run(struct analysis *analysis, struct path path)
{
	const struct region *region = known_region(analysis, path.address);
	const uint8_t seen = path.is_reached ? IS_REACHED : STARTS_INSTRUCTION;
	bool is_padding = true, has_pushed = false;
	struct instruction instruction;

	analysis->depth = path.depth;
	for (uint64_t at = path.address; at < region->range.end; at += instruction.length) {
		const uint64_t offset = at - region->range.start;

		if (*mark_at(region, at) & seen)
			return;
		*mark_at(region, at) |= STARTS_INSTRUCTION | seen;
		if (!disassemble(analysis->map->disassembler, region->code + offset,
				 region->range.end - at, at, &instruction)) {
			analysis->is_incomplete = true;
			return;
		}
		for (unsigned int i = 1; i < instruction.length; i++)
			*mark_at(region, at + i) |= INSIDE_INSTRUCTION;
		is_padding &= instruction.is_nop || instruction.flow == FLOW_TRAP;
		analysis->has_unreached_code |= !path.is_reached && !is_padding;
		/* A return to an address that was just pushed is a jump. */
		analysis->is_incomplete |= has_pushed && instruction.flow == FLOW_RETURN;
		has_pushed = instruction.detail && instruction.detail->id == X86_INS_PUSH;
		if (path.is_reached && !region->is_compiled)
			analysis->moves_return_address |=
				moves_return_address(analysis->map, &instruction,
						     region->code + offset, &analysis->depth);
		if (instruction.flow == FLOW_NEXT)
			continue;

		size_t count_before = analysis->candidates.count;

		follow_branch(analysis, region, &instruction, path.is_reached);
		if (!path.is_reached && analysis->candidates.count > count_before)
			confirm_epilogue(analysis, region, path.address, at);
		return;
	}
	/* It falls through into the next function, unless it is padding that nothing leads to. */
	analysis->is_incomplete |= !is_padding || (path.is_reached && !path.follows_call);
}

static void follow_paths(struct analysis *analysis, uint64_t address, bool is_reached)
{
	analysis->depth = is_reached ? ENTRY_DEPTH : NO_DEPTH;
	add_path(analysis, address, is_reached);
	while (analysis->paths.count)
		follow_run(analysis, analysis->paths.items[--analysis->paths.count]);
}

bool is_compiled_function(const struct code_place *function)
{
	Dwarf_Die unit;

	return function->die && dwarf_diecu(function->die, &unit, NULL, NULL) &&
	       dwarf_srclang(&unit) != DW_LANG_Mips_Assembler;
}

static void add_own_regions(struct analysis *analysis, const struct code_place *function)
{
	code_range_list parts = code_parts_of(analysis->map, function);
	struct address_range first;

	if (code_range_at(analysis->map, function->address, &first))
		add_region(analysis, first);
	vector_each(part, &parts)
		if (!known_region(analysis, part->start) && !add_region(analysis, *part))
			analysis->is_incomplete = true;
	for (size_t i = 0; i < analysis->region_count; i++) {
		analysis->regions[i].is_own = true;
		analysis->regions[i].is_compiled |= is_compiled_function(function);
	}
}

static void decode_regions(struct analysis *analysis)
{
	if (!known_region(analysis, analysis->entry)) {
		analysis->is_incomplete = true;
		return;
	}
	follow_paths(analysis, analysis->entry, true);
	for (const struct region *region = analysis->regions;
	     region < analysis->regions + analysis->region_count; region++)
		for (uint64_t at = region->range.start; at < region->range.end; at++)
			if (!*mark_at(region, at))
				follow_paths(analysis, at, false);
}

static bool takes_breakpoint(const struct analysis *analysis, const struct candidate *candidate)
{
	const struct region *region = candidate->region;
	const uint64_t offset = candidate->address - region->range.start;
	const size_t left = region->available - offset;
	const uint8_t mark = *mark_at(region, candidate->address);
	uint8_t code[SP_BREAKPOINT_SAMPLE] = { 0 };

	/* A case of a switch may restart the function, and has no epilogue to confirm it by. */
	if ((mark & INSIDE_INSTRUCTION) ||
	    !((mark & IS_REACHED) || (candidate->exit.kind == SP_EXIT_LOOP && region->is_compiled)))
		return false;
	/* A breakpoint on a switch would trap in each turn of the loop around it. */
	if (candidate->may_be_switch && analysis->has_unreached_code)
		return false;
	memcpy(code, region->code + offset, left < sizeof(code) ? left : sizeof(code));
	return analysis->map->machine == SP_UNWIND_AARCH64 ? sp_aarch64_takes_uprobe(code)
							   : sp_x86_takes_uprobe(code);
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *first = left, *second = right;

	return three_way(first->address, second->address)
		       ?: three_way(first->exit.kind, second->exit.kind);
}

/* Keeps the candidates that can take a breakpoint, each once and in order. */
static void choose_candidates(struct analysis *analysis)
{
	size_t kept = 0;

	array_sort(&analysis->candidates, compare_candidates);
	vector_each(candidate, &analysis->candidates) {
		if ((candidate->exit.kind != SP_EXIT_CALLEE &&
		     !takes_breakpoint(analysis, candidate)) ||
		    !object_address_to_offset(analysis->map->object, candidate->address,
					      (uint64_t *)&candidate->exit.offset))
			analysis->is_incomplete = true;
		else if (!kept ||
			 analysis->candidates.items[kept - 1].address != candidate->address)
			analysis->candidates.items[kept++] = *candidate;
	}
	analysis->candidates.count = kept;
}

/* Hands the exits over, and frees the analysis. */
static void finish(struct analysis *analysis, struct sp_uprobe_point *point)
{
	VECTOR(struct sp_exit) exits = { 0 };

	vector_each(candidate, &analysis->candidates)
		if (analysis->follows_tail_calls || candidate->exit.kind == SP_EXIT_LOOP)
			vector_push(&exits, candidate->exit);
	point->exits = exits.items;
	point->exit_count = exits.count;
	point->is_go = code_is_go(analysis->map, analysis->entry);
	for (size_t i = 0; i < analysis->region_count; i++)
		free(analysis->regions[i].marks);
	free(analysis->paths.items);
	free(analysis->candidates.items);
}

void find_exits(const struct code_map *map, const struct code_place *function,
		struct sp_uprobe_point *point)
{
	struct analysis analysis = { map, function->address, .follows_tail_calls = true };

	add_own_regions(&analysis, function);
	decode_regions(&analysis);
	choose_candidates(&analysis);
	/* A jump table may be all that leads to a cold part, which must then be known otherwise. */
	if (analysis.has_switch && !function->die && !map->has_local_symbols)
		analysis.is_incomplete = true;
	analysis.is_incomplete |= analysis.moves_return_address;
	finish(&analysis, point);
	point->has_other_exits = analysis.is_incomplete;
	point->moves_return_address = analysis.moves_return_address;
	/* Assembly functions, Go's too, may jump into the middle of each other. */
	point->owns_its_exits =
		!analysis.is_incomplete && !point->is_go && is_compiled_function(function);
	for (size_t i = 0; i < point->exit_count; i++)
		point->owns_its_exits &=
			point->exits[i].is_own && point->exits[i].kind == SP_EXIT_RETURN;
	point->is_compiled = point->is_go || is_compiled_function(function) ||
			     frame_state_at(map, function->address, NULL) != FRAME_UNKNOWN;
}

/* Decoding is slow for a wildcard's thousands of functions, and a look at the bytes clears most. */
static bool may_loop(const struct analysis *analysis)
{
	const struct region *first = analysis->regions;

	if (analysis->region_count != 1 || !analysis->map->has_local_symbols)
		return true;
	return analysis->map->info->abi->may_jump_to(first->code,
						     first->range.end - first->range.start,
						     analysis->entry - first->range.start);
}

void find_loops_to_entry(const struct code_map *map, const struct code_place *function,
			 struct sp_uprobe_point *point)
{
	struct analysis analysis = { map, function->address, .follows_tail_calls = false };

	add_own_regions(&analysis, function);
	if (may_loop(&analysis))
		decode_regions(&analysis);
	choose_candidates(&analysis);
	finish(&analysis, point);
}
