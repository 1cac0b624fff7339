// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads HotSpot's description of itself, and finds the blob of generated code at an address. */
#include "hotspot.h"

#define FREE_SEGMENT 0xff
#define MAX_SEGMENT_SHIFT 16
#define MAX_FRAME_WORDS 0x10000

_Static_assert(sizeof(struct sp_hotspot) <= SP_INTERP_STATE_SIZE, "the state is too large");

sp_u64 sp_hotspot_get(const struct sp_hotspot *vm, sp_u64 object, enum sp_hotspot_field field)
{
	const sp_u64 address = object + vm->fields[field];
	const sp_u32 size = vm->layout->sizes[field];

	if (size == SP_WORD)
		return sp_interp_word(vm->walk, address);
	return sp_interp_integer(vm->walk, address, size == 2 ? 2 : 4);
}

sp_u64 sp_hotspot_get_address(const struct sp_hotspot *vm, sp_u64 object,
			      enum sp_hotspot_field field, sp_u64 base)
{
	return sp_hotspot_get(vm, object, field) + (vm->layout->sizes[field] == SP_WORD ? 0 : base);
}

static void read_heap(const struct sp_hotspot *vm, sp_u64 address, struct sp_hotspot_heap *heap)
{
	const sp_u64 memory = address + vm->fields[SP_HOTSPOT_HEAP_MEMORY];
	const sp_u64 segment_map = address + vm->fields[SP_HOTSPOT_HEAP_SEGMENT_MAP];

	heap->low = sp_hotspot_get(vm, memory, SP_HOTSPOT_SPACE_LOW);
	heap->high = sp_hotspot_get(vm, memory, SP_HOTSPOT_SPACE_HIGH);
	heap->segment_map = sp_hotspot_get(vm, segment_map, SP_HOTSPOT_SPACE_LOW);
	heap->segment_shift = sp_hotspot_get(vm, address, SP_HOTSPOT_HEAP_SEGMENT_SHIFT);
	sp_interp_check(vm->walk, heap->segment_shift <= MAX_SEGMENT_SHIFT);
}

static void read_code_cache(struct sp_hotspot *vm)
{
	struct sp_interp_walk *walk = vm->walk;
	const sp_u64 array = sp_hotspot_get(vm, 0, SP_HOTSPOT_HEAPS);
	const sp_u64 queue = sp_hotspot_get(vm, 0, SP_HOTSPOT_INTERPRETER);
	sp_u64 heaps;

	if (!array)
		return;
	heaps = sp_hotspot_get(vm, array, SP_HOTSPOT_ARRAY_DATA);
	vm->heap_count = sp_hotspot_get(vm, array, SP_HOTSPOT_ARRAY_LENGTH);
	sp_interp_check(walk, vm->heap_count <= SP_HOTSPOT_MAX_HEAPS);
	for (sp_u32 i = 0; i < vm->heap_count && !sp_interp_failed(walk); i++)
		read_heap(vm, sp_interp_word(walk, heaps + (sp_u64)i * SP_WORD), &vm->heaps[i]);
	vm->call_stub_return = sp_hotspot_get(vm, 0, SP_HOTSPOT_CALL_STUB_RETURN);
	vm->interpreter = queue ? sp_hotspot_get(vm, queue, SP_HOTSPOT_QUEUE_BUFFER) : 0;
	vm->interpreter_size = queue ? sp_hotspot_get(vm, queue, SP_HOTSPOT_QUEUE_LIMIT) : 0;
}

const struct sp_hotspot *sp_hotspot_open(struct sp_interp_walk *walk)
{
	struct sp_hotspot *vm = sp_interp_state(walk);
	const struct sp_hotspot_layout *layout = walk->layout;

	if (!vm->is_read) {
		vm->is_read = true;
		vm->walk = walk;
		vm->layout = layout;
		vm->heap_count = 0;
		sp_interp_fields(walk, layout->entries + walk->instance->bias, layout->values,
				 SP_HOTSPOT_FIELDS, vm->fields);
		read_code_cache(vm);
		vm->is_unreadable = sp_interp_failed(walk);
		if (vm->is_unreadable)
			vm->heap_count = 0;
		sp_interp_recover(walk);
	}
	return vm;
}

const struct sp_hotspot_heap *sp_hotspot_heap_of(const struct sp_hotspot *vm, sp_u64 address)
{
	for (sp_u32 i = 0; i < vm->heap_count; i++)
		if (address >= vm->heaps[i].low && address < vm->heaps[i].high)
			return &vm->heaps[i];
	return NULL;
}

/* Each byte of the segment map says how far to go back towards the start of the block. */
static sp_u64 find_block(struct sp_interp_walk *walk, const struct sp_hotspot_heap *heap, sp_u64 pc)
{
	sp_u64 segment = (pc - heap->low) >> heap->segment_shift;
	sp_u32 distance;

	do {
		distance = sp_interp_integer(walk, heap->segment_map + segment, 1);
		sp_interp_check(walk, distance != FREE_SEGMENT && distance <= segment);
		segment -= distance;
	} while (distance);
	return heap->low + (segment << heap->segment_shift);
}

bool sp_hotspot_find_blob(const struct sp_hotspot *vm, sp_u64 pc, struct sp_hotspot_blob *blob)
{
	const struct sp_hotspot_heap *heap = sp_hotspot_heap_of(vm, pc);
	struct sp_interp_walk *walk = vm->walk;
	sp_u64 block, words;

	if (!sp_interp_check(walk, heap))
		return false;
	block = find_block(walk, heap, pc);
	sp_interp_check(walk,
			sp_interp_integer(walk, block + vm->fields[SP_HOTSPOT_BLOCK_IS_USED], 1));
	blob->address = block + vm->layout->block_size;
	blob->size = sp_hotspot_get(vm, blob->address, SP_HOTSPOT_BLOB_SIZE);
	blob->is_nmethod = sp_hotspot_get(vm, blob->address, SP_HOTSPOT_BLOB_HEADER_SIZE) ==
			   vm->layout->nmethod_size;
	/* Some stubs have -1 here. */
	words = sp_hotspot_get(vm, blob->address, SP_HOTSPOT_BLOB_FRAME_SIZE);
	blob->frame_size = words < MAX_FRAME_WORDS ? words * SP_WORD : 0;
	return sp_interp_check(walk, pc - blob->address <= blob->size);
}
