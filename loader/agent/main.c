// SPDX-License-Identifier: GPL-2.0-or-later
/* spile-core: the agent as a program, for a front end at the other end of stdin and stdout. */
#include "loader/agent/agent.h"

int main(void)
{
	return agent_serve_standard_streams();
}
