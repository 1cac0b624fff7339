// SPDX-License-Identifier: GPL-2.0-or-later

// Keeps its first thread busy with deep calls, growing stacks and garbage, until it is killed.
package main

import (
	"runtime"
	"time"
)

var kept [][]byte

// busy_cgo.go replaces it, where that file is built in.
var detour = func() {}

func init() {
	runtime.LockOSThread()
}

//go:noinline
func descend(depth int) int {
	if depth == 0 {
		kept = append(kept[:len(kept)%64], make([]byte, 4096))
		return time.Now().Nanosecond()
	}
	return descend(depth-1) + 1
}

func main() {
	runtime.Breakpoint()
	for {
		descend(100)
		detour()
	}
}
