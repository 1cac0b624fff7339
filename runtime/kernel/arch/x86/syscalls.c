// SPDX-License-Identifier: GPL-2.0-or-later
/* How x86-64 and i386 tasks pass system calls to an x86-64 kernel. */
#include <linux/compat.h>
#include <linux/net.h>
#include <linux/uaccess.h>
#include <uapi/linux/ipc.h>

#include "syscall_numbers.h"

static const u16 socket_calls[] = {
	[SYS_SOCKET] = N(socket),
	[SYS_BIND] = N(bind),
	[SYS_CONNECT] = N(connect),
	[SYS_LISTEN] = N(listen),
	[SYS_ACCEPT] = N(accept),
	[SYS_GETSOCKNAME] = N(getsockname),
	[SYS_GETPEERNAME] = N(getpeername),
	[SYS_SOCKETPAIR] = N(socketpair),
	[SYS_SEND] = N(send),
	[SYS_RECV] = N(recv),
	[SYS_SENDTO] = N(sendto),
	[SYS_RECVFROM] = N(recvfrom),
	[SYS_SHUTDOWN] = N(shutdown),
	[SYS_SETSOCKOPT] = N(setsockopt),
	[SYS_GETSOCKOPT] = N(getsockopt),
	[SYS_SENDMSG] = N(sendmsg),
	[SYS_RECVMSG] = N(recvmsg),
	[SYS_ACCEPT4] = N(accept4),
	[SYS_RECVMMSG] = N(recvmmsg),
	[SYS_SENDMMSG] = N(sendmmsg),
};

/* The calls behind ipc(), and which of its arguments are theirs. msgrcv's are partly in memory. */
static const struct ipc_call {
	u16 row;
	u8 sources[4];
} ipc_calls[] = {
	[SEMOP] = { N(semop), { 1, 4, 2 } },	  [SEMGET] = { N(semget), { 1, 2, 3 } },
	[SEMCTL] = { N(semctl), { 1, 2, 3, 4 } }, [SEMTIMEDOP] = { N(semtimedop), { 1, 4, 2, 5 } },
	[MSGSND] = { N(msgsnd), { 1, 4, 2, 3 } }, [MSGRCV] = { N(msgrcv), { 1, 4, 2, 5 } },
	[MSGGET] = { N(msgget), { 1, 2 } },	  [MSGCTL] = { N(msgctl), { 1, 2, 4 } },
	[SHMAT] = { N(shmat), { 1, 4, 2 } },	  [SHMDT] = { N(shmdt), { 4 } },
	[SHMGET] = { N(shmget), { 1, 2, 3 } },	  [SHMCTL] = { N(shmctl), { 1, 2, 4 } },
};

#define REGISTER(name) offsetof(struct pt_regs, name)

static const u8 native_registers[] = { REGISTER(di),  REGISTER(si), REGISTER(dx),
				       REGISTER(r10), REGISTER(r8), REGISTER(r9) };
static const u8 compat_registers[] = { REGISTER(bx), REGISTER(cx), REGISTER(dx),
				       REGISTER(si), REGISTER(di), REGISTER(bp) };

enum sp_syscall_row sp_syscall_row_of(long number)
{
	return in_ia32_syscall() ? LOOK_UP(compat_calls, number) : LOOK_UP(native_calls, number);
}

const long sp_syscall_number_limit = ARRAY_SIZE(native_calls);

static unsigned int layout_of(long number)
{
	return in_ia32_syscall() ? LOOK_UP(compat_layouts, number) : 0;
}

static noinline struct sp_syscall_id identify_any(struct pt_regs *regs, bool is_return)
{
	struct sp_syscall_id id = { .number = (int)regs->orig_ax };

	/* A return from a signal handler wipes the number, so that it cannot be restarted. */
	if (id.number == -1 && is_return && regs->ax != -ENOSYS)
		id.number = sp_syscall_number_of(N(rt_sigreturn));
	id.row = sp_syscall_row_of(id.number);
	if (layout_of(id.number) & SOCKETCALL)
		id.row = LOOK_UP(socket_calls, (u32)regs->bx) ?: id.row;
	else if (layout_of(id.number) & IPC)
		id.row = LOOK_UP(ipc_calls, (u16)regs->bx).row ?: id.row;
	return id;
}

struct sp_syscall_id sp_syscall_identify(struct pt_regs *regs, bool is_return)
{
	const u32 number = regs->orig_ax;

	if (unlikely(number >= ARRAY_SIZE(native_calls) || in_ia32_syscall()))
		return identify_any(regs, is_return);
	return (struct sp_syscall_id){ number, LOOK_UP(native_calls, number) };
}

static unsigned long *register_of(struct pt_regs *regs, unsigned int index)
{
	return (void *)regs + (in_ia32_syscall() ? compat_registers : native_registers)[index];
}

/* Words that cannot be read become zeros. */
static void read_words(u32 *words, u32 address, unsigned int count)
{
	memset(words, 0, count * sizeof(*words));
	if (copy_from_user_nmi(words, compat_ptr(address), count * sizeof(*words)))
		memset(words, 0, count * sizeof(*words));
}

static void rearrange_ipc(const struct sp_syscall *call, u32 *words)
{
	struct ipc_call ipc = LOOK_UP(ipc_calls, (u16)words[0]);
	u32 original[SP_SYSCALL_ARGUMENTS], message[2];

	memcpy(original, words, sizeof(original));
	for (unsigned int i = 0; i < ARRAY_SIZE(ipc.sources); i++)
		words[i] = original[ipc.sources[i]];
	if (call->row != N(msgrcv))
		return;
	words[4] = original[3];
	if (original[0] >> 16)
		return;
	read_words(message, original[4], ARRAY_SIZE(message));
	words[1] = message[0];
	words[3] = message[1];
}

static void rearrange(const struct sp_syscall *call, unsigned int layout, u32 *words)
{
	unsigned int count = strlen(sp_syscalls[call->row].formats);

	if (layout & IN_MEMORY)
		read_words(words, words[0], count);
	else if (layout & NO_FLAGS)
		words[1] = 0;
	else if ((layout & SOCKETCALL) && call->row != N(socketcall))
		read_words(words, words[1], count);
	else if ((layout & IPC) && call->row != N(ipc))
		rearrange_ipc(call, words);
}

static noinline void read_compat_arguments(struct sp_syscall *call, struct pt_regs *regs)
{
	u32 words[2 * SP_SYSCALL_ARGUMENTS] = {};
	unsigned int layout = layout_of(call->number);

	for (unsigned int i = 0; i < SP_SYSCALL_ARGUMENTS; i++)
		words[i] = *register_of(regs, i);
	rearrange(call, layout, words);
	sp_join_compat_arguments(call, layout, words);
}

void sp_syscall_read_arguments(struct sp_syscall *call, struct pt_regs *regs)
{
	if (in_ia32_syscall()) {
		read_compat_arguments(call, regs);
		return;
	}
	call->arguments[0] = regs->di;
	call->arguments[1] = regs->si;
	call->arguments[2] = regs->dx;
	call->arguments[3] = regs->r10;
	call->arguments[4] = regs->r8;
	call->arguments[5] = regs->r9;
	call->word_size = call->time_size = sizeof(u64);
	call->is_rearranged = call->has_short_ids = false;
}

void sp_syscall_write_argument(struct sp_syscall *call, struct pt_regs *regs, unsigned int index)
{
	*register_of(regs, index) = call->arguments[index];
}
