// SPDX-License-Identifier: MIT

// Go turns its own faults into panics, and preempts its threads by signal.
package main

// #cgo LDFLAGS: -lguest
// int guest_is_well(void);
import "C"

import (
	"fmt"
	"runtime"
)

var absent *int

func panics() (did bool) {
	defer func() { did = recover() != nil }()
	*absent = 1
	return false
}

func main() {
	const callers = 4
	results := make(chan bool)
	go func() {
		for panics() {
			runtime.GC()
		}
	}()
	for i := 0; i < callers; i++ {
		go func() { results <- C.guest_is_well() != 0 && panics() }()
	}
	for i := 0; i < callers; i++ {
		if !<-results {
			panic("ill")
		}
	}
	fmt.Println("well")
}
