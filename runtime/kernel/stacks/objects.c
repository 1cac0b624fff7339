// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The hash table of objects. add_lock serializes changes, and may be taken in any context. Lookups
 * take no lock: they run under RCU, and an object's number is reused only after a grace period.
 */
#include <linux/file.h>
#include <linux/hash.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "objects.h"
#include "../arch/stacks.h"
#include "../targets.h"

#define CHUNK_SIZE 256
#define SPARE_OBJECTS 512
#define BUCKET_BITS 12

static struct sp_object *chunks[SP_MAX_OBJECTS / CHUNK_SIZE];
static struct sp_object *buckets[1 << BUCKET_BITS];
static u32 count, capacity, added;
static LLIST_HEAD(new_objects);
static LLIST_HEAD(free_objects);
static struct sp_spinlock add_lock;
static DEFINE_MUTEX(chunks_mutex);
static atomic_t announced;
static u32 object_missing_names;

u32 sp_object_count(void)
{
	/* Pairs with take_free_object(). */
	return smp_load_acquire(&count);
}

struct sp_object *sp_object(u32 number)
{
	return &chunks[number / CHUNK_SIZE][number % CHUNK_SIZE];
}

void sp_objects_reserve(void)
{
	mutex_lock(&chunks_mutex);
	while (capacity < SP_MAX_OBJECTS && capacity < READ_ONCE(count) + SPARE_OBJECTS) {
		struct sp_object *chunk = kvcalloc(CHUNK_SIZE, sizeof(*chunk), GFP_KERNEL);

		if (!chunk)
			break;
		chunks[capacity / CHUNK_SIZE] = chunk;
		/* Pairs with take_free_object(). */
		smp_store_release(&capacity, capacity + CHUNK_SIZE);
	}
	mutex_unlock(&chunks_mutex);
}

int sp_objects_open(void)
{
	struct sp_object *unknown;

	sp_objects_reserve();
	if (!capacity)
		return -ENOMEM;
	sp_object(SP_KERNEL_OBJECT)->end = SP_UNWIND_NO_TABLE;
	unknown = sp_object(SP_UNKNOWN_OBJECT);
	unknown->number = SP_UNKNOWN_OBJECT;
	unknown->state = SP_OBJECT_MARKED;
	unknown->end = SP_STACK_UNUSABLE_FILE;
	strscpy(unknown->name, "unknown", sizeof(unknown->name));
	count = SP_FIRST_OBJECT;
	return 0;
}

void sp_objects_close(void)
{
	while (count) {
		struct sp_object *object = sp_object(--count);

		if (object->file)
			fput(object->file);
		put_pid(object->process);
		kfree(object->path);
	}
	for (; capacity; capacity -= CHUNK_SIZE)
		kvfree(chunks[capacity / CHUNK_SIZE - 1]);
}

void sp_objects_announce(void)
{
	if (llist_empty(&new_objects) || atomic_xchg(&announced, 1))
		return;
	if (!sp_send_record(SP_RECORD_NEW_OBJECTS, "", 0))
		atomic_set(&announced, 0);
}

void sp_object_note_missing_name(const struct sp_object *object)
{
	WRITE_ONCE(object_missing_names, object->number);
}

void sp_objects_request_names(void)
{
	u32 number = xchg(&object_missing_names, 0);

	if (number)
		sp_send_record(SP_RECORD_NAMES_WANTED, &number, sizeof(number));
}

struct sp_object *sp_objects_next_new(void)
{
	static struct llist_node *taken; /* oldest first */
	struct llist_node *next;

	/* A full barrier, so that an object that is added after the test below is announced. */
	atomic_xchg(&announced, 0);
	next = taken ?: llist_reverse_order(llist_del_all(&new_objects));
	if (!next)
		return NULL;
	taken = next->next;
	return llist_entry(next, struct sp_object, link);
}

/* Linking or unlinking a file changes its ctime but not its contents. */
static inline bool same_key(const struct sp_object_key *known, const struct sp_object_key *seen)
{
	return known->number == seen->number && known->device == seen->device &&
	       known->kind == seen->kind && known->generation == seen->generation &&
	       known->size == seen->size && known->range.start == seen->range.start &&
	       timespec64_equal(&known->modified, &seen->modified) &&
	       (timespec64_equal(&known->changed, &seen->changed) || known->links != seen->links);
}

static inline struct sp_object **bucket_of(const struct sp_object_key *key)
{
	return &buckets[hash_64(key->number + key->modified.tv_nsec, BUCKET_BITS)];
}

static inline struct sp_object *find(const struct sp_object_key *key)
{
	/* Pairs with insert(). */
	struct sp_object *object = smp_load_acquire(bucket_of(key));

	while (object && !(same_key(&object->key, key) && sp_object_mark(object)))
		object = READ_ONCE(object->next);
	return object;
}

/* This name serves until the object is described. A rename may free the dentry's at any time. */
static void copy_file_name(char *name, const struct file *file)
{
	const char *from = (const char *)READ_ONCE(file->f_path.dentry->d_name.name);
	u32 i;

	for (i = 0; i < SP_OBJECT_NAME_SIZE - 1; i++)
		if (!sp_read_kernel(&name[i], (unsigned long)from + i, 1) || !name[i])
			break;
	name[i] = '\0';
}

static struct sp_object *take_free_object(void)
{
	struct llist_node *link = llist_del_first(&free_objects);
	struct sp_object *object;

	if (link)
		return llist_entry(link, struct sp_object, link);
	/* Pairs with sp_objects_reserve(). */
	if (count == smp_load_acquire(&capacity))
		return NULL;
	object = sp_object(count);
	object->number = count;
	/* Pairs with sp_object_count(). */
	smp_store_release(&count, count + 1);
	return object;
}

static struct sp_object *insert(const struct sp_object_key *key, struct file *file,
				struct pid *process)
{
	struct sp_object *object = take_free_object();

	if (!object)
		return NULL;
	object->key = *key;
	object->end = SP_UNWIND_NO_TABLE;
	object->registered_at = jiffies;
	object->process = get_pid(process);
	object->is_from_target = process && (process == sp_target_process() ||
					     sp_target_set_has_id(pid_nr(process)));
	if (file) {
		object->file = get_file(file);
		copy_file_name(object->name, file);
	} else if (key->kind == SP_OBJECT_VDSO) {
		strscpy(object->name, "vdso", sizeof(object->name));
	}
	object->next = *bucket_of(key);
	/* These pair with sweep() in object_gc.c, and with find(). */
	smp_store_release(&object->state, SP_OBJECT_MARKED);
	smp_store_release(bucket_of(key), object);
	llist_add(&object->link, &new_objects);
	WRITE_ONCE(added, added + 1);
	return object;
}

static noinline struct sp_object *add(const struct sp_object_key *key, struct file *file,
				      struct pid *process)
{
	struct sp_object *object;

	if (!sp_spin_lock(&add_lock))
		return sp_object(SP_UNKNOWN_OBJECT);
	object = find(key) ?: insert(key, file, process);
	sp_spin_unlock(&add_lock);
	sp_objects_announce();
	return object ?: sp_object(SP_UNKNOWN_OBJECT);
}

u32 sp_objects_registered(void)
{
	return READ_ONCE(added);
}

void sp_object_unhash(struct sp_object *object)
{
	struct sp_object **link = bucket_of(&object->key);

	while (!sp_spin_lock(&add_lock))
		cond_resched();
	while (*link != object)
		link = &(*link)->next;
	WRITE_ONCE(*link, object->next);
	sp_spin_unlock(&add_lock);
}

void sp_object_free(struct sp_object *object)
{
	put_pid(object->process);
	kfree(object->path);
	*object = (struct sp_object){ .number = object->number };
	llist_add(&object->link, &free_objects);
}

static struct sp_object *find_or_add(const struct sp_object_key *key, struct file *file,
				     struct pid *process)
{
	struct sp_object *object;

	rcu_read_lock();
	object = find(key) ?: add(key, file, process);
	rcu_read_unlock();
	return object;
}

static struct sp_object_key key_of_file(const struct inode *inode, struct sp_file_range range)
{
	return (struct sp_object_key){
		.kind = SP_OBJECT_FILE,
		.device = inode->i_sb->s_dev,
		.number = inode->i_ino,
		.size = i_size_read(inode),
		.range = range,
		.generation = inode->i_generation,
		.links = inode->i_nlink,
		.modified = sp_inode_mtime(inode),
		.changed = sp_inode_ctime(inode),
	};
}

struct sp_object *sp_object_of_file(struct file *file, const struct inode *inode,
				    struct sp_file_range range, struct pid *process)
{
	const struct sp_object_key key = key_of_file(inode, range);

	return find_or_add(&key, file, process);
}

void sp_object_mark_file(const struct inode *inode, struct sp_file_range range)
{
	const struct sp_object_key key = key_of_file(inode, range);

	rcu_read_lock();
	find(&key);
	rcu_read_unlock();
}

struct sp_object *sp_object_of_vdso(const struct vm_area_struct *vma)
{
	struct sp_object_key key = { .kind = SP_OBJECT_VDSO };

	key.number = (unsigned long)sp_vdso_image(vma, &key.size);
	return find_or_add(&key, NULL, NULL);
}

struct sp_object *sp_object_of_generated_code(u64 mm_id, struct pid *process)
{
	const struct sp_object_key key = { .kind = SP_OBJECT_GENERATED, .number = mm_id };

	return find_or_add(&key, NULL, process);
}
