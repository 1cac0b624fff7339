// SPDX-License-Identifier: GPL-2.0-or-later
// Makes one call of each kind into the system's C and C++ libraries.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

static const char *volatile text = "needle";
static void *volatile kept;

int main()
{
	kept = malloc(12345);
	kept = ::operator new(strlen(text) * 1000);
	try {
		throw std::length_error(text);
	} catch (const std::exception &) {
		return fopen("/no/such/file", "r") != nullptr;
	}
}
