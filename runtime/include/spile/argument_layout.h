/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where the *_arg functions find the arguments at a probe site. The translator works it out, and
 * the site's event carries it. With no bit set, they are where C's calling convention puts them.
 */
#ifndef SPILE_ARGUMENT_LAYOUT_H
#define SPILE_ARGUMENT_LAYOUT_H

#define SP_LOST_REGISTER(index) (1U << (index)) /* overwritten, or never passed */
#define SP_LOST_REGISTERS 0x0ffU
#define SP_LOST_STACK 0x100U /* the arguments on the stack cannot be found */
#define SP_LOST_ARGUMENTS (SP_LOST_REGISTERS | SP_LOST_STACK)
#define SP_GO_REGISTERS 0x200U /* they follow Go's register convention */

#endif
