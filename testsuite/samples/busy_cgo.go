// SPDX-License-Identifier: GPL-2.0-or-later

// Makes busy.go also call C, which calls back into Go and grows the stack further.
package main

// extern void callback(void);
// static inline int call_back(void) { callback(); return 1; }
import "C"

//export callback
func callback() {
	descend(100)
}

func init() {
	detour = func() { C.call_back() }
}
