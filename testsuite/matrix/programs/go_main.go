// SPDX-License-Identifier: GPL-2.0-or-later

// The matrix's Go program.
package main

import "os"
import "strconv"

type pair struct {
	first  int32
	second int64
}

var callsMix, callsDeep, callsFacts int
var level = 123
var sink int64

//go:noinline
func probed_mix(count int, ratio float64, both pair) int64 {
	total := both.second
	callsMix++
	for i := 0; i < count; i++ {
		total += int64(i)*int64(both.first) + int64(ratio)
		sink = total
	}
	return total
}

//go:noinline
func probed_deep(depth int) int {
	// Frames this large make the stack grow, which runs the function's entry again.
	var pad [400]int
	callsDeep++
	pad[depth] = depth
	if depth == 0 {
		return 0
	}
	return probed_deep(depth-1) + pad[depth*7%400]
}

//go:noinline
func probed_facts(seed int, step int32) int {
	callsFacts++
	return seed + int(step) + level
}

func say(what string, number int) {
	os.Stdout.WriteString(what + " " + strconv.Itoa(number) + "\n")
}

func main() {
	sink = probed_mix(2, 2.5, pair{-3, 1000})
	sink = probed_mix(3, -1.25, pair{4, -7})
	level += probed_deep(5)
	say("fact result", probed_facts(40, -2))
	say("fact arguments 40", -2)
	say("fact level", level)
	say("calls mix", callsMix)
	say("calls deep", callsDeep)
	say("calls facts", callsFacts)
}
