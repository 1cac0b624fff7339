/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Probes on the instructions of programs and libraries. */
#ifndef SPILE_PROVIDERS_UPROBE_H
#define SPILE_PROVIDERS_UPROBE_H

#include <spile/providers/file.h>
#include <spile/providers/pairing.h>

enum sp_exit_kind {
	SP_EXIT_RETURN,
	SP_EXIT_TAIL_CALL, /* a jump to code whose returns are not known */
	SP_EXIT_RECURSION, /* a tail call of the probed function, from one that it tail-called */
	SP_EXIT_LOOP,	   /* a jump from the function to its own entry, which is no call */
	SP_EXIT_CALLEE,	   /* no exit and no breakpoint, but where a direct tail call leads */
};

/* base + index * scale + displacement, or the word that is stored there. */
struct sp_jump_target {
	sp_long displacement;
	sp_u8 base, index; /* registers, by the runtime's numbers */
	sp_u8 scale;	   /* 0 if there is no index */
	bool has_base;
	bool is_loaded;
};

/* An instruction by which control leaves a function, or restarts it. */
struct sp_exit {
	sp_u64 offset; /* in the file */
	enum sp_exit_kind kind;
	bool is_own;	  /* it is in the function itself, and not in one that it tail-calls */
	sp_u16 popped;	  /* the bytes of arguments that a return removes */
	sp_u32 condition; /* of a jump: its short opcode on x86, all of it on arm64; 0 for none */
	struct sp_jump_target target;
};

struct sp_uprobe_point {
	struct sp_probe probe;
	struct sp_pairing pairing;
	const char *path;
	struct sp_fingerprint fingerprint;
	struct sp_process_choice processes;
	sp_u64 offset;	  /* in the file */
	sp_u64 semaphore; /* the file offset of a marker's counter, or 0 */
	/*
	 * If two segments map the semaphore's page: the file offset of code that runs once the file
	 * is loaded, and the semaphore's address less that code's. Else 0.
	 */
	sp_u64 start_up;
	sp_long semaphore_distance;
	/*
	 * For .callee: the return address that the call must have, less the probed address; or 0.
	 */
	sp_long caller;
	sp_u16 argument_layout; /* where *_arg() finds arguments; 0 is as at a C function's entry */
	bool has_frame;		/* the site is past the function's prologue */
	bool from_wildcard;	/* the run goes on if the kernel refuses it */
	/*
	 * The site is an ENDBR, which the kernel would single-step. The next instruction is one
	 * that it emulates, and nothing jumps there.
	 */
	bool may_skip_endbr;

	/* In order of offset. A probe that is no return probe has only those of SP_EXIT_LOOP. */
	const struct sp_exit *exits;
	sp_u32 exit_count;
	bool has_other_exits;	   /* so each call needs a breakpoint at its return address */
	bool moves_return_address; /* so data may lie there, and must get no breakpoint */
	bool is_compiled;    /* what follows a call of the function is code, as compilers have it */
	bool is_go;	     /* its stack may move during a call */
	bool owns_its_exits; /* it leaves only by its own returns, and no other function does */
};

extern const struct sp_provider sp_uprobe_provider;

#endif
