package main

import (
	"context"
	"fmt"
)

func Example() {
	fmt.Println(run(context.Background(), "", "ann", "testdata/sample.skk", "testdata/sample.skk"))
	// Output:
	// entries: 5, writes with a key for each: 5, writes packed: 1
	// entries: 5, writes with a key for each: 0, writes packed: 0
	// <nil>
}
