package server

import (
	"context"
	"fmt"

	"github.com/minired/minired/internal/call"
)

// WaitBlocked waits until at least n clients wait: in a blocking command, or delayed or held by a fault.
func (s *Server) WaitBlocked(ctx context.Context, n int) error {
	return s.await(ctx, n, "blocked", func(client *call.Client) bool { return client.Link.Blocked() })
}

// WaitSubscribed waits until at least n clients are subscribed to a channel or pattern.
func (s *Server) WaitSubscribed(ctx context.Context, n int) error {
	return s.await(ctx, n, "subscribed", func(client *call.Client) bool { return client.Subscriber.Active() })
}

type waiter struct {
	counts       func(*call.Client) bool
	wanted, seen int
	done         chan struct{}
}

func (s *Server) await(ctx context.Context, n int, what string, counts func(*call.Client) bool) (err error) {
	w := &waiter{counts: counts, wanted: n, done: make(chan struct{})}
	s.engine.Inspect(func(*call.Server) {
		if s.waiters == nil {
			s.waiters = map[*waiter]struct{}{}
		}
		s.waiters[w] = struct{}{}
	})
	select {
	case <-w.done:
	case <-ctx.Done():
	}
	s.engine.Inspect(func(*call.Server) {
		if delete(s.waiters, w); w.seen >= n {
			return
		}
		if err = context.Cause(ctx); err == nil {
			err = errClosed
		}
		err = fmt.Errorf("%d of %d clients are %s: %w", w.seen, n, what, err)
	})
	return err
}

func (s *Server) wakeWaiters(state *call.Server) {
	for w := range s.waiters {
		w.seen = 0
		for _, client := range state.Clients {
			if w.counts(client) {
				w.seen++
			}
		}
		if w.seen >= w.wanted || state.Engine.Closing() {
			close(w.done)
			delete(s.waiters, w)
		}
	}
}
