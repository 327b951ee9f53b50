package main

import (
	"context"
	"fmt"
)

func Example() {
	fmt.Println(run(context.Background(), "", false))
	// Output:
	// created {ID:1 Name:ann Token:first token}
	// "new token of user 1" finds ann
	// "first token" finds ann
	// <nil>
}

func Example_guarded() {
	fmt.Println(run(context.Background(), "", true))
	// Output:
	// created {ID:1 Name:ann Token:first token}
	// "new token of user 1" finds ann
	// "first token" finds nobody
	// <nil>
}
