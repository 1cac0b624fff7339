// SPDX-License-Identifier: GPL-2.0-or-later
/* The register of objects. Lookups take no lock, and its memory stays until the end. */
#include <linux/file.h>
#include <linux/hash.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/wait.h>

#include "../compat.h"
#include "objects.h"
#include "../arch/stacks.h"
#include "../targets.h"

#define CHUNK_SIZE 256
#define SPARE_OBJECTS 512
#define BUCKET_BITS 10

static struct sp_object *chunks[SP_MAX_OBJECTS / CHUNK_SIZE];
static struct sp_object *buckets[1 << BUCKET_BITS];
static u32 count, capacity, added;
static LLIST_HEAD(new_objects);
static LLIST_HEAD(free_objects);
static struct sp_spinlock add_lock;
static DEFINE_MUTEX(chunks_mutex);
static atomic_t announced;
static u32 lacking_names;

static DECLARE_WAIT_QUEUE_HEAD(binding_queue);
static bool may_wait, service_is_stuck;
static struct pid *core_process, *service_process;

u32 sp_object_count(void)
{
	/* Pairs with add(). */
	return smp_load_acquire(&count);
}

struct sp_object *sp_object(u32 number)
{
	return &chunks[number / CHUNK_SIZE][number % CHUNK_SIZE];
}

void sp_objects_top_up(void)
{
	mutex_lock(&chunks_mutex);
	while (capacity < SP_MAX_OBJECTS && capacity < READ_ONCE(count) + SPARE_OBJECTS) {
		struct sp_object *chunk = kvcalloc(CHUNK_SIZE, sizeof(*chunk), GFP_KERNEL);

		if (!chunk)
			break;
		chunks[capacity / CHUNK_SIZE] = chunk;
		/* Pairs with add(). */
		smp_store_release(&capacity, capacity + CHUNK_SIZE);
	}
	mutex_unlock(&chunks_mutex);
}

int sp_objects_open(void)
{
	struct sp_object *unknown;

	sp_objects_top_up();
	if (!capacity)
		return -ENOMEM;
	sp_object(SP_KERNEL_OBJECT)->end = SP_UNWIND_NO_TABLE;
	unknown = sp_object(SP_UNKNOWN_OBJECT);
	unknown->number = SP_UNKNOWN_OBJECT;
	unknown->state = SP_OBJECT_USED;
	unknown->end = SP_STACK_UNUSABLE_FILE;
	strscpy(unknown->name, "unknown", sizeof(unknown->name));
	count = SP_FIRST_OBJECT;
	core_process = get_pid(task_tgid(current));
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
	put_pid(core_process);
	put_pid(service_process);
}

void sp_objects_announce(void)
{
	if (llist_empty(&new_objects) || atomic_xchg(&announced, 1))
		return;
	if (!sp_send_record(SP_RECORD_NEW_OBJECTS, "", 0))
		atomic_set(&announced, 0);
}

void sp_object_lacks_name(const struct sp_object *object)
{
	WRITE_ONCE(lacking_names, object->number);
}

void sp_objects_ask_for_names(void)
{
	u32 number = xchg(&lacking_names, 0);

	if (number)
		sp_send_record(SP_RECORD_NAMES_WANTED, &number, sizeof(number));
}

struct sp_object *sp_objects_next_new(void)
{
	static struct llist_node *taken; /* oldest first */
	struct llist_node *next;

	/* A full barrier: an object that is added after the test below is announced anew. */
	atomic_xchg(&announced, 0);
	next = taken ?: llist_reverse_order(llist_del_all(&new_objects));
	if (!next)
		return NULL;
	taken = next->next;
	return llist_entry(next, struct sp_object, link);
}

/* Deleting or linking a file touches its ctime too, and leaves its contents as they were. */
static inline bool same_identity(const struct sp_identity *known, const struct sp_identity *seen)
{
	return known->number == seen->number && known->device == seen->device &&
	       known->kind == seen->kind && known->generation == seen->generation &&
	       known->size == seen->size && timespec64_equal(&known->modified, &seen->modified) &&
	       (timespec64_equal(&known->changed, &seen->changed) || known->links != seen->links);
}

static inline struct sp_object **bucket_of(const struct sp_identity *identity)
{
	return &buckets[hash_64(identity->number + identity->modified.tv_nsec, BUCKET_BITS)];
}

static inline struct sp_object *find(const struct sp_identity *identity)
{
	/* Pairs with add(). */
	struct sp_object *object = smp_load_acquire(bucket_of(identity));

	while (object && !(same_identity(&object->identity, identity) && sp_object_use(object)))
		object = READ_ONCE(object->next);
	return object;
}

/* The name that serves until the object is described. A rename may free it meanwhile. */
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
	/* Pairs with sp_objects_top_up(). */
	if (count == smp_load_acquire(&capacity))
		return NULL;
	object = sp_object(count);
	object->number = count;
	/* Pairs with sp_object_count(). */
	smp_store_release(&count, count + 1);
	return object;
}

static struct sp_object *append(const struct sp_identity *identity, struct file *file,
				struct pid *process)
{
	struct sp_object *object = take_free_object();

	if (!object)
		return NULL;
	object->identity = *identity;
	object->end = SP_UNWIND_NO_TABLE;
	object->met_at = jiffies;
	object->process = get_pid(process);
	object->is_targets = process && (process == sp_target_process() ||
					 sp_target_set_has_id(pid_nr(process)));
	if (file) {
		object->file = get_file(file);
		copy_file_name(object->name, file);
	} else if (identity->kind == SP_OBJECT_VDSO) {
		strscpy(object->name, "vdso", sizeof(object->name));
	}
	object->next = *bucket_of(identity);
	/* These pair with the collection and with find(). */
	smp_store_release(&object->state, SP_OBJECT_USED);
	smp_store_release(bucket_of(identity), object);
	llist_add(&object->link, &new_objects);
	WRITE_ONCE(added, added + 1);
	return object;
}

static noinline struct sp_object *add(const struct sp_identity *identity, struct file *file,
				      struct pid *process)
{
	struct sp_object *object;

	if (!sp_spin_lock(&add_lock))
		return sp_object(SP_UNKNOWN_OBJECT);
	object = find(identity) ?: append(identity, file, process);
	sp_spin_unlock(&add_lock);
	sp_objects_announce();
	return object ?: sp_object(SP_UNKNOWN_OBJECT);
}

u32 sp_objects_added(void)
{
	return READ_ONCE(added);
}

void sp_object_unlist(struct sp_object *object)
{
	struct sp_object **link = bucket_of(&object->identity);

	while (!sp_spin_lock(&add_lock))
		cond_resched();
	while (*link != object)
		link = &(*link)->next;
	WRITE_ONCE(*link, object->next);
	sp_spin_unlock(&add_lock);
}

void sp_object_recycle(struct sp_object *object)
{
	put_pid(object->process);
	kfree(object->path);
	*object = (struct sp_object){ .number = object->number };
	llist_add(&object->link, &free_objects);
}

struct sp_object *sp_object_of_file(struct file *file, const struct inode *inode,
				    struct pid *process)
{
	struct sp_identity identity = {
		.kind = SP_OBJECT_FILE,
		.device = inode->i_sb->s_dev,
		.number = inode->i_ino,
		.size = i_size_read(inode),
		.generation = inode->i_generation,
		.links = inode->i_nlink,
		.modified = sp_inode_mtime(inode),
		.changed = sp_inode_ctime(inode),
	};

	return find(&identity) ?: add(&identity, file, process);
}

struct sp_object *sp_object_of_vdso(const struct vm_area_struct *vma)
{
	struct sp_identity identity = { .kind = SP_OBJECT_VDSO };
	struct sp_object *object;

	identity.number = (unsigned long)sp_vdso_image(vma, &identity.size);
	/* The caller may be no handler, and must not pass through an object that is recycled. */
	preempt_disable();
	object = find(&identity) ?: add(&identity, NULL, NULL);
	preempt_enable();
	return object;
}

struct sp_object *sp_object_of_generated_code(void)
{
	struct sp_identity identity = {
		.kind = SP_OBJECT_GENERATED,
		.number = sp_address_space_id(current->mm),
	};

	return find(&identity) ?: add(&identity, NULL, task_tgid(current));
}

void sp_object_settle(struct sp_object *object, u32 end)
{
	/* Pairs with sp_object_end(). */
	smp_store_release(&object->end, end);
	WRITE_ONCE(service_is_stuck, false);
	wake_up_all(&binding_queue);
}

bool sp_process_is_staprun(const struct pid *process)
{
	return process == core_process || process == READ_ONCE(service_process);
}

bool sp_current_is_staprun(void)
{
	const struct pid *parent;

	rcu_read_lock();
	parent = task_tgid(rcu_dereference(current->real_parent));
	rcu_read_unlock();
	return sp_process_is_staprun(task_tgid(current)) ||
	       (parent && parent == READ_ONCE(service_process));
}

static bool wait_is_over(const struct sp_object *object)
{
	return !sp_object_is_pending(object) || !READ_ONCE(may_wait) || READ_ONCE(service_is_stuck);
}

void sp_object_wait(const struct sp_object *object, unsigned long patience)
{
	long left = object->met_at + patience - jiffies;

	if (left <= 0 || wait_is_over(object) || sp_current_is_staprun())
		return;
	/* A staprun that is stopped, or blocked on its output, costs one delay and not many. */
	if (!wait_event_killable_timeout(binding_queue, wait_is_over(object), left) &&
	    patience == SP_PATIENCE)
		WRITE_ONCE(service_is_stuck, true);
}

void sp_objects_allow_waiting(struct pid *service)
{
	WRITE_ONCE(service_process, service);
	WRITE_ONCE(may_wait, true);
}

void sp_objects_end_waiting(void)
{
	WRITE_ONCE(may_wait, false);
	wake_up_all(&binding_queue);
}
