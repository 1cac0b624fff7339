/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each recorder listens under its module's name, in a folder that only root can enter. */
#ifndef SPILE_LOADER_FLIGHT_SOCKETS_H
#define SPILE_LOADER_FLIGHT_SOCKETS_H

#include "lib/util/error.h"
#include "lib/util/vector.h"

struct error *flight_socket_listen(const char *name, int *fd);
void flight_socket_remove(const char *name);

/* The error's code is ENOENT if there is no such recorder. */
struct error *flight_socket_connect(const char *name, int *fd);

/* The names that match a glob pattern. */
struct error *flight_socket_list(const char *pattern, string_list *names);

#endif
