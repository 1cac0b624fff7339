// SPDX-License-Identifier: GPL-2.0-or-later
/* Has the symbols of a CPython that Spile does not know, and calls getppid() from its loop. */
#include <unistd.h>

#ifndef VERSION
#define VERSION 0x036300f0
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const unsigned long Py_Version = VERSION;
long PyCode_Type[64] = { 1 }, PyUnicode_Type[64] = { 1 }, _PyRuntime[64] = { 1 };

__attribute__((noinline)) int _PyEval_EvalFrameDefault(void)
{
	return getppid() + getppid() < 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int main(void)
{
	return _PyEval_EvalFrameDefault() ? 2 : 0;
}
