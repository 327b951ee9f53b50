package main

import "golang.org/x/sys/unix"

// holdTypedKeys keeps what is typed while a command runs for the line editor. The terminal
// would otherwise echo it among the replies, cut a long paste short, and swallow Ctrl-D.
func holdTypedKeys(descriptor int) (release func()) {
	was, err := unix.IoctlGetTermios(descriptor, unix.TCGETS)
	if err != nil {
		return func() {}
	}
	held := *was
	held.Lflag &^= unix.ICANON | unix.ECHO
	_ = unix.IoctlSetTermios(descriptor, unix.TCSETS, &held)
	return func() { _ = unix.IoctlSetTermios(descriptor, unix.TCSETS, was) }
}
