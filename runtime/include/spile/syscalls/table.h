/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Every system call, whatever its number. The translator makes aliases and $variables from this
 * table and the runtime makes argstr. Whoever includes it first defines:
 *
 *   CALL_GIVING(RESULT, name, arguments...)     RESULT ends an SP_RESULT_ name
 *   ARG(FORMAT, declaration, script names...)   FORMAT is from SP_SYSCALL_FORMATS
 *
 * The declaration gives the $variable its name, and its type if that is not the format's own.
 * The script names are the variables that the alias sets, as SystemTap calls them. Without any,
 * they follow from the declaration and the format's view; "none" sets none. A name that ends in
 * _uaddr is the number, and one that ends in str or _name is the text.
 *
 * Where one argument decides what the others mean, the runtime's syscall_operations.h refines
 * the row for argstr.
 */
#define CALL(...) CALL_GIVING(NUMBER, __VA_ARGS__)

#include <spile/syscalls/communication.h>
#include <spile/syscalls/files.h>
#include <spile/syscalls/processes.h>

#undef CALL
#undef CALL_GIVING
#undef ARG
