// Package fault chooses the commands that a test wants to go wrong.
package fault

// Plan is a server's faults.
type Plan struct{}
