// Package bubble runs Go functions as the actors of a search. Each schedule has a testing/synctest
// bubble of its own, in which the scheduler moves only when every goroutine is at rest.
package bubble

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minired/minired/internal/explore"
	"github.com/minired/minired/internal/explore/stage"
	"github.com/minired/minired/internal/explore/story"
)

// Dialer opens a connection to the run's server.
type Dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// Func is an actor, the setup or a check.
type Func = func(ctx context.Context, dial Dialer) error

// Role is an actor and the faults that may strike it.
type Role struct {
	Name         string
	Act          Func
	Crash, Retry bool
}

// Subject is a scenario in Go.
type Subject struct {
	T                      *testing.T
	Stage                  *stage.Stage
	Roles                  []Role
	Setup, Always, Finally Func
	Expire                 bool
	// Isolated says that an actor's state follows from its traffic alone.
	Isolated bool
	// Patience is how long, in real time, the actors may take to come to rest.
	Patience time.Duration

	pulse        atomic.Uint64 // beats before each wait for the user's code
	stuck        error
	poolWaits    bool // some actor has waited for a connection of its client
	points       map[point]bool
	stacks       []byte
	plays        int
	firstTraffic uint64
}

// horizon is how long actors may be silent, in virtual time, before they count as stuck.
const horizon = 31 * 24 * time.Hour

// Actors implements explore.Subject.
func (s *Subject) Actors() []string {
	names := make([]string, len(s.Roles))
	for i, role := range s.Roles {
		names[i] = role.Name
	}
	return names
}

// Play implements explore.Subject.
func (s *Subject) Play(drive func(explore.Run) error) error {
	return s.inBubble(func() error {
		r := newRun(s)
		defer r.finish()
		err := r.start()
		if err == nil {
			err = drive(r)
		}
		s.compareTraffic(r)
		return err
	})
}

// compareTraffic uses the search's second run, which repeats its first. Shape lets arguments differ,
// because lock libraries draw tokens that nobody can seed.
func (s *Subject) compareTraffic(r *run) {
	var traffic uint64
	for _, actor := range r.actors {
		traffic += actor.history.Lo
	}
	switch s.plays++; {
	case s.plays == 1:
		s.firstTraffic = traffic
	case s.plays == 2 && traffic != s.firstTraffic:
		s.Stage.NotVaried("whatever makes arguments or sleeps differ from run to run, such as random tokens")
	}
}

func (r *run) start() error {
	r.Stage.Begin(time.Now())
	if r.Setup != nil {
		if err := r.runAlone("setup", r.Setup); err != nil {
			return fmt.Errorf("Setup: %w", cmp.Or(r.Stage.Trouble(), err))
		}
	}
	r.syncClock(false)
	r.Stage.Phase = story.Acting
	for _, role := range r.Roles {
		actor := &actor{Role: role}
		// Where the clock can jump, it matters when an actor starts: a lock library notes the time before it asks.
		if r.actors = append(r.actors, actor); !r.Expire {
			r.launch(actor)
		}
	}
	return r.settle()
}

// launch starts one actor at a time, in case they share variables.
func (r *run) launch(a *actor) {
	a.started, a.startedAt = true, time.Now().UnixNano()
	r.running.Add(1)
	go r.perform(a)
	r.rest()
}

func (r *run) perform(a *actor) {
	err := errors.New("its goroutine was ended, as by t.Fatal")
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if !a.crashed {
			a.ended, a.err = true, err
			r.stir()
		}
		r.running.Done()
	}()
	err = a.Act(r.ctx, r.dialer(a.Name, a))
}

// runAlone runs the setup or a check, whose commands are served at once.
func (r *run) runAlone(name string, function Func) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	r.pulse.Add(1)
	return function(r.ctx, r.dialer(name, nil))
}

// finish fails every connection, and gives the actors time to notice. The context ends only afterwards:
// with it a client stops writing, and an actor that ignores errors could then not be stopped at all.
func (r *run) finish() {
	r.mu.Lock()
	r.over = true
	for _, c := range r.conns {
		c.cut()
	}
	r.mu.Unlock()
	returned := make(chan struct{})
	go func() {
		r.running.Wait()
		close(returned)
	}()
	for _, patience := range []time.Duration{10 * time.Minute, horizon} {
		select {
		case <-returned:
		case <-time.After(patience):
		}
		r.cancel()
	}
}
