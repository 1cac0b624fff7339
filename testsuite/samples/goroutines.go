// SPDX-License-Identifier: GPL-2.0-or-later

// Goroutines that grow their stacks, change threads and panic inside the functions that are probed.
package main

import (
	"fmt"
	"runtime"
	"sync"
)

//go:noinline
func dig(n int) int {
	var pad [200]int
	if n == 0 {
		runtime.Gosched()
		return 0
	}
	pad[n%200] = dig(n - 1)
	return pad[n%200] + 1
}

//go:noinline
func fail(n int) int {
	if n%2 == 1 {
		panic(n)
	}
	return n
}

//go:noinline
func rescue(n int) (result int) {
	defer func() {
		if recover() != nil {
			result = n
		}
	}()
	return fail(n)
}

func main() {
	var group sync.WaitGroup
	got := make([]int, 8)
	for i := range got {
		group.Add(1)
		go func(i int) { got[i] = dig(99) + rescue(i); group.Done() }(i)
	}
	group.Wait()
	fmt.Println(got)
}
