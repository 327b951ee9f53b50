// Package server is minired as a test fixture.
package server

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/minired/minired/engine"
	"github.com/minired/minired/internal/memconn"
)

// TB is the part of testing.TB that Run uses.
type TB interface {
	Helper()
	Cleanup(func())
	Failed() bool
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// Option configures a Server.
type Option func(*engine.Options)

// Seed fixes every random reply.
func Seed(seed uint64) Option { return func(o *engine.Options) { o.Seed = seed } }

// Frozen stops the clock at an instant.
func Frozen(at time.Time) Option { return func(o *engine.Options) { o.FrozenAt = at } }

// Server is a running minired.
type Server struct {
	engine   *engine.Engine
	workers  sync.WaitGroup
	mu       sync.Mutex
	listener net.Listener
}

// Run starts a server that is closed when the test ends.
func Run(t TB, options ...Option) *Server {
	t.Helper()
	s, err := Start(options...)
	if err != nil {
		t.Fatalf("minired: %v", err)
	}
	t.Cleanup(s.Close)
	return s
}

// Start starts a server.
func Start(options ...Option) (*Server, error) {
	var settings engine.Options
	for _, option := range options {
		option(&settings)
	}
	return &Server{engine: engine.New(settings)}, nil
}

// Dial connects in memory.
func (s *Server) Dial(context.Context, string, string) (net.Conn, error) {
	addr := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 6379}
	client, ours := memconn.Pair(addr, addr)
	s.workers.Go(func() { s.serve(ours, memoryPeer{ours}) })
	return client, nil
}

// Addr listens on loopback, and returns the address.
func (s *Server) Addr() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener == nil {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		s.listener = listener
		s.workers.Go(func() {
			for {
				conn, err := listener.Accept()
				if err != nil {
					return
				}
				s.workers.Go(func() { s.serve(conn, socketPeer{conn}) })
			}
		})
	}
	return s.listener.Addr().String()
}

func (s *Server) serve(conn net.Conn, peer engine.Peer) {
	client := s.engine.Connect(peer, conn.RemoteAddr().String(), conn.LocalAddr().String())
	defer client.Close()
	buffer := make([]byte, 4096)
	for {
		n, err := conn.Read(buffer)
		if err != nil {
			return
		}
		client.Write(buffer[:n])
	}
}

// Advance moves the clock forward.
func (s *Server) Advance(by time.Duration) { s.engine.Advance(by) }

// Close stops the server and waits for it.
func (s *Server) Close() {
	s.mu.Lock()
	if s.listener != nil {
		_ = s.listener.Close()
	}
	s.mu.Unlock()
	s.engine.Close()
	s.workers.Wait()
}

type memoryPeer struct{ *memconn.Conn }

func (p memoryPeer) Send(data []byte) { _, _ = p.Write(data) }
func (p memoryPeer) Close()           { _ = p.Conn.Close() }

type socketPeer struct{ net.Conn }

func (p socketPeer) Send(data []byte) { _, _ = p.Write(data) }
func (p socketPeer) Close()           { _ = p.Conn.Close() }
func (p socketPeer) Unread() int      { return 0 }
func (p socketPeer) Alive() bool      { return true }
