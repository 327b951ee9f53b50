//go:build unix

package transport

import (
	"net"
	"syscall"
)

// rawSocket does what net.Conn cannot do without blocking.
type rawSocket struct {
	conn syscall.RawConn

	// The write callback and its operands are kept here, so that a write allocates nothing.
	write   func(fd uintptr) bool
	data    []byte
	written int
}

func newRawSocket(conn net.Conn) *rawSocket {
	r := new(rawSocket)
	r.conn, _ = conn.(syscall.Conn).SyscallConn() // fails only for a nil connection
	r.write = func(fd uintptr) bool {
		r.written, _ = syscall.Write(int(fd), r.data) // what is left goes the usual way, which reports errors
		return true
	}
	return r
}

// tryWrite writes as much as the kernel takes at once.
func (r *rawSocket) tryWrite(data []byte) int {
	r.data, r.written = data, 0
	_ = r.conn.Write(r.write)
	r.data = nil
	return max(r.written, 0)
}

func (r *rawSocket) peerClosed() (closed bool) {
	err := r.conn.Control(func(fd uintptr) { closed = hungUp(int(fd)) })
	return closed || err != nil
}
