// SPDX-License-Identifier: GPL-2.0-or-later

// A function with several results.
package main

type span struct {
	first int32
	last  int64
}

//go:noinline
func measure(length int) (span, float64, int) {
	return span{-1, int64(length)}, 0.5, length * 2
}

func main() {
	measure(21)
}
