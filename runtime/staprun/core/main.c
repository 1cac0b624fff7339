// SPDX-License-Identifier: GPL-2.0-or-later
/* spile-core: staprun's core as a program, for a service at the other end of stdin and stdout. */
#include "runtime/staprun/core/core.h"

int main(void)
{
	return core_serve_standard_streams();
}
