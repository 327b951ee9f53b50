//go:build !linux

package main

// holdTypedKeys leaves the terminal as it is between two lines, as redis-cli does.
func holdTypedKeys(int) (release func()) { return func() {} }
