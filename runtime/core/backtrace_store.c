// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The hash table behind backtraces. Handlers add entries at the head of a chain only, by
 * compare-and-swap, and the collector alone removes them. An entry that a handler has seen stays
 * until that handler returns, so the head of a chain cannot change and change back under it.
 */
#include "backtrace_store.h"
#include "base/bytes.h"

#define SERIAL_BITS 16
#define SERIAL_MASK ((1U << SERIAL_BITS) - 1)
#define COLLECTION_THRESHOLD (64 * 1024) /* bytes */

enum kind {
	FRAMES,
	BACKTRACE,
	SCRIPT_FRAME,
	KIND_MASK = 3,
};

#define load(pointer) __atomic_load_n(pointer, __ATOMIC_ACQUIRE)

static struct sp_store_entry **buckets;
static sp_u64 multiplier;
static sp_u64 bytes_added, bytes_kept;
static bool memory_is_short, has_script_frames;

void sp_backtraces_open(struct sp_store_entry **empty_buckets, sp_u64 secret)
{
	multiplier = secret | 1;
	buckets = empty_buckets;
	bytes_added = 0;
	bytes_kept = 0;
}

static struct sp_store_entry **bucket_of(sp_u32 hash)
{
	return &buckets[hash >> SERIAL_BITS];
}

static enum kind kind_of(const struct sp_store_entry *entry)
{
	return entry->hash & KIND_MASK;
}

static inline sp_u32 hash_of_kind(sp_u64 hash, enum kind kind)
{
	return ((hash >> 32) & ~KIND_MASK) | kind;
}

static sp_size frames_size(sp_u32 depth)
{
	return sizeof(struct sp_frames) + depth * sizeof(struct sp_unwind_frame);
}

static sp_size backtrace_size(sp_u32 depth)
{
	return sizeof(struct sp_backtrace) + depth * sizeof(sp_u64);
}

static sp_size entry_size(const struct sp_store_entry *entry)
{
	if (kind_of(entry) == SCRIPT_FRAME)
		return sizeof(struct sp_script_frame) +
		       ((const struct sp_script_frame *)entry)->size;
	if (kind_of(entry) == BACKTRACE)
		return backtrace_size(((const struct sp_backtrace *)entry)->frames->depth);
	return frames_size(((const struct sp_frames *)entry)->depth);
}

static bool change_state(struct sp_store_entry *entry, int from, int to)
{
	return load(&entry->references) == from &&
	       __atomic_compare_exchange_n(&entry->references, &from, to, false, __ATOMIC_SEQ_CST,
					   __ATOMIC_SEQ_CST);
}

/* Whether the entry is alive, and so will last until the calling handler returns. */
static bool revive(struct sp_store_entry *entry)
{
	change_state(entry, SP_ENTRY_DYING, 0);
	return load(&entry->references) != SP_ENTRY_DEAD;
}

/* On failure, *head becomes the chain's new head. */
static bool push(struct sp_store_entry *entry, struct sp_store_entry **head)
{
	entry->next = *head;
	if (!__atomic_compare_exchange_n(bucket_of(entry->hash), head, entry, false,
					 __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
		return false;
	sp_note_collectable(__atomic_add_fetch(&bytes_added, entry_size(entry), __ATOMIC_RELAXED));
	return true;
}

static sp_u32 hash_frames(const struct sp_stack *stack)
{
	sp_u64 hash = multiplier + stack->end;
	sp_u32 i;

	for (i = 0; i < stack->depth; i++)
		hash = sp_hash_word(hash, stack->frames[i].offset ^ (sp_u64)stack->frames[i].object
									    << 32);
	return hash_of_kind(hash, FRAMES);
}

static sp_u32 hash_backtrace(const struct sp_stack *stack, const struct sp_origin *origin)
{
	sp_u64 hash = origin->pid * multiplier;
	sp_u32 i;

	/* Script frames differ where their addresses do not. */
	if (sp_unlikely(stack->has_script_frames)) {
#pragma GCC unroll 8
		for (i = 0; i < stack->depth; i++)
			hash = (hash ^ stack->frames[i].offset) * multiplier;
		return hash_of_kind(hash, BACKTRACE);
	}
#pragma GCC unroll 8
	for (i = 0; i < stack->depth; i++)
		hash = (hash ^ stack->addresses[i]) * multiplier;
	return hash_of_kind(hash, BACKTRACE);
}

/* The kernel's memcmp() is a call, and goes byte by byte on some machines. */
static inline bool same_words(const void *left, const void *right, sp_size size)
{
	typedef sp_u64 __attribute__((__may_alias__)) word;
	const word *ours = left, *theirs = right;
	sp_size i;

#pragma GCC unroll 16
	for (i = 0; i < size / sizeof(word); i++)
		if (ours[i] != theirs[i])
			return false;
	return true;
}

static inline bool same_frames(const struct sp_frames *frames, const struct sp_stack *stack)
{
	return frames->depth == stack->depth && frames->end == stack->end &&
	       same_words(frames->frames, stack->frames, stack->depth * sizeof(*stack->frames));
}

static struct sp_frames *find_frames(struct sp_store_entry *entry, sp_u32 hash,
				     const struct sp_stack *stack)
{
	for (; entry; entry = load(&entry->next))
		if (entry->hash == hash && same_frames((struct sp_frames *)entry, stack) &&
		    revive(entry))
			return (struct sp_frames *)entry;
	return NULL;
}

static inline bool same_addresses(const struct sp_backtrace *backtrace,
				  const struct sp_stack *stack)
{
	return backtrace->frames->depth == stack->depth && backtrace->frames->end == stack->end &&
	       same_words(backtrace->addresses, stack->addresses, stack->depth * sizeof(sp_u64));
}

/* For a backtrace with the same addresses. Another file may have been mapped there since. */
static inline bool still_has_frames(struct sp_backtrace *backtrace, const struct sp_stack *stack)
{
	if (stack->mappings &&
	    stack->mappings == __atomic_load_n(&backtrace->mappings, __ATOMIC_RELAXED))
		return same_words(backtrace->frames->frames, stack->frames, sizeof(*stack->frames));
	if (!same_words(backtrace->frames->frames, stack->frames,
			stack->depth * sizeof(*stack->frames)))
		return false;
	if (stack->mappings)
		__atomic_store_n(&backtrace->mappings, stack->mappings, __ATOMIC_RELAXED);
	return true;
}

static inline struct sp_backtrace *find_backtrace(struct sp_store_entry *entry, sp_u32 hash,
						  const struct sp_stack *stack,
						  const struct sp_origin *origin)
{
	for (; entry; entry = load(&entry->next)) {
		struct sp_backtrace *backtrace = (struct sp_backtrace *)entry;

		if (entry->hash == hash &&
		    same_words(&backtrace->origin, origin, sizeof(*origin)) &&
		    same_addresses(backtrace, stack) && still_has_frames(backtrace, stack) &&
		    revive(entry))
			return backtrace;
	}
	return NULL;
}

static bool id_is_taken(const struct sp_store_entry *entry, sp_u32 id)
{
	for (; entry; entry = load(&entry->next))
		if (kind_of(entry) == FRAMES && ((const struct sp_frames *)entry)->id == id)
			return true;
	return false;
}

/* An id is the bucket's number and a serial that is free in it, so no counter can wrap. */
static sp_u32 free_id(const struct sp_store_entry *head, sp_u32 hash)
{
	sp_u32 i;

	for (i = 0; i <= SERIAL_MASK; i++) {
		sp_u32 id = (hash & ~SERIAL_MASK) | ((hash + i) & SERIAL_MASK);

		if (id && !id_is_taken(head, id))
			return id;
	}
	return 0;
}

static void for_each_script_frame(const struct sp_frames *frames,
				  void (*visit)(struct sp_store_entry *entry))
{
	for (sp_u32 i = 0; i < frames->depth; i++) {
		struct sp_script_frame *frame = sp_script_frame_of(&frames->frames[i]);

		if (frame)
			visit(&frame->entry);
	}
}

static struct sp_frames *intern_frames(struct sp_context *c, const struct sp_stack *stack)
{
	sp_u32 hash = hash_frames(stack);
	struct sp_store_entry *head = load(bucket_of(hash));
	struct sp_frames *found = find_frames(head, hash, stack), *frames;

	if (found)
		return found;
	frames = sp_alloc(c, frames_size(stack->depth));
	if (!frames)
		return NULL;
	frames->entry = (struct sp_store_entry){ .hash = hash };
	frames->depth = stack->depth;
	frames->end = stack->end;
	memcpy(frames->frames, stack->frames, stack->depth * sizeof(*stack->frames));
	while (!found && (frames->id = free_id(head, hash))) {
		if (push(&frames->entry, &head)) {
			for_each_script_frame(frames, sp_store_entry_get);
			return frames;
		}
		found = find_frames(head, hash, stack);
	}
	sp_free(frames, frames_size(stack->depth));
	if (!found)
		sp_skip(c, SP_SKIP_BUDGET);
	return found;
}

/* Two handlers may add the same pair at once. That is harmless: only frames have an identity. */
static SP_NOINLINE struct sp_backtrace *add_backtrace(struct sp_context *c, sp_u32 hash,
						      const struct sp_stack *stack,
						      const struct sp_origin *origin)
{
	struct sp_frames *frames = intern_frames(c, stack);
	struct sp_backtrace *backtrace = frames ? sp_alloc(c, backtrace_size(stack->depth)) : NULL;
	struct sp_store_entry *head = load(bucket_of(hash));

	if (!backtrace)
		return NULL;
	sp_store_entry_get(&frames->entry);
	backtrace->entry = (struct sp_store_entry){ .hash = hash };
	backtrace->frames = frames;
	backtrace->origin = *origin;
	backtrace->mappings = stack->mappings;
	memcpy(backtrace->addresses, stack->addresses, stack->depth * sizeof(sp_u64));
	while (!push(&backtrace->entry, &head))
		;
	return backtrace;
}

sp_string sp_backtrace_intern(struct sp_context *c, const struct sp_stack *stack,
			      const struct sp_origin *origin)
{
	sp_u32 hash = hash_backtrace(stack, origin);
	struct sp_backtrace *backtrace = find_backtrace(load(bucket_of(hash)), hash, stack, origin);

	if (!backtrace)
		backtrace = add_backtrace(c, hash, stack, origin);
	if (!backtrace) {
		__atomic_store_n(&memory_is_short, true, __ATOMIC_RELAXED);
		return SP_EMPTY;
	}
	return (sp_string){ .backtrace = backtrace, .stack = backtrace->frames->id };
}

/* The names are NUL-terminated, and `size` counts those bytes. */
struct script_key {
	const char *function, *file;
	sp_u32 function_size, size;
	sp_u32 interpreter, line, hash;
};

static struct sp_script_frame *find_script_frame(struct sp_store_entry *entry,
						 const struct script_key *key)
{
	for (; entry; entry = load(&entry->next)) {
		struct sp_script_frame *frame = (struct sp_script_frame *)entry;

		if (entry->hash == key->hash && frame->line == key->line &&
		    frame->interpreter == key->interpreter && frame->size == key->size &&
		    sp_same_bytes(frame->names, key->function, key->function_size) &&
		    sp_same_bytes(frame->names + key->function_size, key->file,
				  key->size - key->function_size) &&
		    revive(entry))
			return frame;
	}
	return NULL;
}

static struct sp_script_frame *add_script_frame(struct sp_context *c, const struct script_key *key,
						struct sp_store_entry *head)
{
	struct sp_script_frame *frame = sp_try_alloc(c, sizeof(*frame) + key->size), *found = NULL;

	if (!frame) {
		__atomic_store_n(&memory_is_short, true, __ATOMIC_RELAXED);
		return NULL;
	}
	*frame = (struct sp_script_frame){ .entry.hash = key->hash,
					   .line = key->line,
					   .interpreter = key->interpreter,
					   .size = key->size };
	memcpy(frame->names, key->function, key->function_size);
	memcpy(frame->names + key->function_size, key->file, key->size - key->function_size);
	__atomic_store_n(&has_script_frames, true, __ATOMIC_RELAXED);
	while (!found) {
		if (push(&frame->entry, &head))
			return frame;
		found = find_script_frame(head, key);
	}
	sp_free(frame, sizeof(*frame) + key->size);
	return found;
}

struct sp_script_frame *sp_script_frame_intern(struct sp_context *c, sp_u32 interpreter,
					       const char *function, const char *file, sp_u32 line)
{
	const sp_u32 function_size = strlen(function) + 1, file_size = strlen(file) + 1;
	const sp_u64 hash = sp_hash_bytes(sp_hash_word(multiplier, line), function, function_size);
	const struct script_key key = {
		.function = function,
		.file = file,
		.function_size = function_size,
		.size = function_size + file_size,
		.interpreter = interpreter,
		.line = line,
		.hash = hash_of_kind(sp_hash_bytes(hash, file, file_size), SCRIPT_FRAME),
	};
	struct sp_store_entry *head = load(bucket_of(key.hash));

	return find_script_frame(head, &key) ?: add_script_frame(c, &key, head);
}

bool sp_backtraces_need_collecting(void)
{
	return __atomic_load_n(&memory_is_short, __ATOMIC_RELAXED) ||
	       __atomic_load_n(&bytes_added, __ATOMIC_RELAXED) >
		       COLLECTION_THRESHOLD + bytes_kept / 8;
}

/* Marks what is unreferenced and lists it through `next_dead`. */
static struct sp_store_entry *mark_dying(void)
{
	struct sp_store_entry *dying = NULL, *entry;
	sp_u32 i;

	bytes_kept = 0;
	for (i = 0; i < SP_BACKTRACE_BUCKETS; i++) {
		for (entry = load(&buckets[i]); entry; entry = load(&entry->next)) {
			if (change_state(entry, 0, SP_ENTRY_DYING)) {
				entry->next_dead = dying;
				dying = entry;
			} else {
				bytes_kept += entry_size(entry);
			}
		}
	}
	return dying;
}

static void unlink_entry(struct sp_store_entry *entry)
{
	struct sp_store_entry *before = entry;

	if (__atomic_compare_exchange_n(bucket_of(entry->hash), &before, entry->next, false,
					__ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
		return;
	while (before->next != entry)
		before = before->next;
	__atomic_store_n(&before->next, entry->next, __ATOMIC_RELEASE);
}

static struct sp_store_entry *unlink_dying(struct sp_store_entry *dying)
{
	struct sp_store_entry *dead = NULL, *next;

	for (; dying; dying = next) {
		next = dying->next_dead;
		if (!change_state(dying, SP_ENTRY_DYING, SP_ENTRY_DEAD))
			continue;
		unlink_entry(dying);
		dying->next_dead = dead;
		dead = dying;
	}
	return dead;
}

static void collect_once(void)
{
	struct sp_store_entry *entry = mark_dying(), *next;

	if (!entry)
		return;
	/* After this, whoever found an entry before it was marked has stored or dropped it. */
	sp_wait_for_handlers();
	entry = unlink_dying(entry);
	/* After this, no lookup is still traversing a removed entry. */
	sp_wait_for_handlers();
	for (; entry; entry = next) {
		sp_size size = entry_size(entry);

		next = entry->next_dead;
		if (kind_of(entry) == BACKTRACE)
			sp_store_entry_drop(&((struct sp_backtrace *)entry)->frames->entry);
		else if (kind_of(entry) == FRAMES)
			for_each_script_frame((struct sp_frames *)entry, sp_store_entry_drop);
		sp_free(entry, size);
	}
}

void sp_backtraces_collect(void)
{
	__atomic_store_n(&bytes_added, 0, __ATOMIC_RELAXED);
	__atomic_store_n(&memory_is_short, false, __ATOMIC_RELAXED);
	collect_once();
	/* Further rounds free the frames of those backtraces, and then their script frames. */
	collect_once();
	if (__atomic_load_n(&has_script_frames, __ATOMIC_RELAXED))
		collect_once();
}

void sp_backtraces_visit_objects(void (*note)(sp_u32 object))
{
	const struct sp_store_entry *entry;
	sp_u32 i, level;

	for (i = 0; i < SP_BACKTRACE_BUCKETS; i++) {
		for (entry = load(&buckets[i]); entry; entry = load(&entry->next)) {
			const struct sp_frames *frames = (const struct sp_frames *)entry;

			for (level = 0; kind_of(entry) == FRAMES && level < frames->depth; level++)
				note(frames->frames[level].object);
		}
	}
}
