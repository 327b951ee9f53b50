package bubble

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/minired/minired/internal/explore"
	"github.com/minired/minired/internal/explore/stage"
	"github.com/minired/minired/internal/explore/story"
)

// run is one schedule. The scheduler holds mu except while it waits for the actors or runs a check.
type run struct {
	*Subject
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	stirred chan struct{} // an actor has sent something or ended

	clockMoves int
	overtaken  bool // an actor could move while another slept

	mu     sync.Mutex
	actors []*actor
	conns  []*conn
	begun  bool
	over   bool
}

type actor struct {
	Role
	conns                   []*conn
	started                 bool
	startedAt               int64
	ended, crashed, hasLost bool
	err                     error
	refusals                int
	history                 explore.Hash // of all its traffic, with the times
	shape                   uint64       // of the commands' names and the replies' types
}

func newRun(s *Subject) *run {
	r := &run{Subject: s, stirred: make(chan struct{}, 1)}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r
}

func (r *run) stir() {
	select {
	case r.stirred <- struct{}{}:
	default:
	}
}

func (a *actor) live() bool { return !a.ended && !a.crashed }

func (a *actor) readyConns() (ready []*conn) {
	for _, c := range a.conns {
		if c.ready() && a.live() {
			ready = append(ready, c)
		}
	}
	return ready
}

func (a *actor) remember(outline string, traffic []byte) {
	before := a.history.Bytes()
	a.history = xxh3.Hash128(slices.Concat(binary.AppendVarint(before[:], time.Now().UnixNano()), traffic))
	a.shape = xxh3.HashStringSeed(outline, a.shape)
}

// settle lets the actors run until each has sent a command, sleeps or has ended. It wakes one connection at a time.
func (r *run) settle() error {
	for busy := true; busy; {
		r.rest()
		r.mu.Lock()
		r.conns = slices.DeleteFunc(r.conns, func(c *conn) bool { return c.dead && c.server == nil })
		busy = slices.ContainsFunc(r.conns, func(c *conn) bool {
			for c.greets() && !c.actor.crashed {
				c.sendNext()
			}
			return (c.actor == nil || !c.actor.crashed) && c.flush()
		})
		r.mu.Unlock()
	}
	r.noticePoolWaits()
	if err := r.Stage.Trouble(); err != nil {
		return err
	}
	for _, a := range r.actors {
		if a.err != nil {
			return &explore.Violation{Where: "actor " + a.Name, Message: a.err.Error()}
		}
	}
	return nil
}

func (r *run) Moves() []explore.Move {
	r.mu.Lock()
	defer r.mu.Unlock()
	var moves, faults []explore.Move
	idle, asleep := false, false
	for i, a := range r.actors {
		ready := len(a.readyConns()) > 0 || a.live() && !a.started
		if idle = idle || a.live() && !ready; ready {
			moves = append(moves, explore.Move{Kind: explore.Send, Actor: uint8(i)})
		}
		asleep = asleep || a.live() && !ready && !slices.ContainsFunc(a.conns, (*conn).blocked)
		if a.Crash && a.live() {
			faults = append(faults, explore.Move{Kind: explore.Crash, Actor: uint8(i)})
		}
		if a.Retry && ready && !a.hasLost {
			faults = append(faults, explore.Move{Kind: explore.Lose, Actor: uint8(i)})
		}
	}
	r.overtaken = r.overtaken || asleep && moves != nil
	_, pending := r.Stage.UntilDeadline()
	switch {
	case moves == nil && idle:
		moves = append(moves, explore.Move{Kind: explore.Wait})
	case moves != nil && r.Expire && (idle || pending):
		moves = append(moves, explore.Move{Kind: explore.Jump})
	}
	return append(moves, faults...)
}

func (r *run) Do(move explore.Move) (int, error) {
	r.Stage.Load(move.Pick)
	if err := r.launchFor(move); err != nil {
		return r.Stage.Picks(), err
	}
	if move.Kind == explore.Wait || move.Kind == explore.Jump {
		if err := r.passTime(move.Kind == explore.Jump); err != nil {
			return r.Stage.Picks(), err
		}
	} else {
		r.act(r.actors[move.Actor], move.Kind)
	}
	picks := r.Stage.Picks()
	return picks, r.settle()
}

// launchFor starts the actor that is to send, or any of those that have not started before the clock jumps.
func (r *run) launchFor(move explore.Move) error {
	launched := false
	for i, a := range r.actors {
		sends := int(move.Actor) == i && (move.Kind == explore.Send || move.Kind == explore.Lose)
		if !a.started && !a.crashed && (sends || move.Kind == explore.Jump && r.Stage.Throw(2) == 1) {
			r.launch(a)
			launched = true
		}
	}
	if !launched {
		return nil
	}
	return r.settle()
}

func (r *run) act(a *actor, kind explore.Kind) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.syncClock(false)
	if kind != explore.Crash {
		ready := a.readyConns()
		if len(ready) == 0 { // it has just started, and sleeps or has ended
			return
		}
		r.begun, a.hasLost = true, a.hasLost || kind == explore.Lose
		ready[r.Stage.Throw(len(ready))].sendStep(kind == explore.Lose)
		return
	}
	// Its goroutines are left hanging, since a dead process handles no errors and runs no deferred calls.
	a.crashed = true
	r.Stage.Record(story.Event{Kind: story.Crash, Actor: a.Name})
	for _, c := range a.conns {
		if c.server != nil {
			c.server.Close(true)
		}
	}
}

// passTime sleeps until the server's next deadline, or until some actor wakes and does something.
func (r *run) passTime(jump bool) error {
	limit, pending := r.Stage.UntilDeadline()
	if !pending {
		limit = horizon
	}
	select {
	case <-r.stirred:
	default:
	}
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-r.stirred:
		if r.overtaken && !r.Expire {
			r.Stage.NotVaried("when a sleep or a backoff ends: without Expire, only once nobody else can move")
		}
	case <-timer.C:
		if !pending && jump {
			return explore.ErrPointless
		} else if !pending {
			return r.deadlock()
		}
	}
	r.rest()
	r.begun = true
	r.clockMoves++
	r.syncClock(jump)
	return nil
}

func (r *run) syncClock(jump bool) {
	if by := time.Since(r.Stage.Now()).Truncate(time.Microsecond); by > 0 {
		r.Stage.Advance(by, jump)
	}
}

func (r *run) deadlock() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var waiters []string
	for _, a := range r.actors {
		if a.live() {
			waiters = append(waiters, a.Name+" waits for ever")
		}
	}
	return &explore.Violation{Where: explore.Deadlock, Message: strings.Join(waiters, ", and ")}
}

// Check runs Always again on a known state unless the scenario is isolated, since it may keep something in Go.
func (r *run) Check(again bool) error {
	if again && r.Isolated && !r.Stage.ChecksWrite {
		return nil
	}
	if r.begun {
		if err := r.check("Always", r.Always); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(r.actors, (*actor).live) {
		return nil
	}
	return r.check("Finally", r.Finally)
}

func (r *run) check(name string, check Func) error {
	if check == nil {
		return nil
	}
	return r.Stage.Check(func() error {
		err := r.runAlone("check", check)
		if trouble := cmp.Or(r.Stage.Trouble(), r.settle()); trouble != nil || err == nil {
			return trouble
		}
		return &explore.Violation{Where: name, Message: err.Error()}
	})
}

func (r *run) State() (explore.Hash, bool) {
	if !r.Isolated {
		return explore.Hash{}, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	state := fmt.Append(nil, r.begun, time.Now().UnixNano())
	var conns []*stage.Conn
	for _, a := range r.actors {
		state = fmt.Append(state, a.history, a.started, a.startedAt, a.ended, a.crashed, a.hasLost)
		for _, c := range a.conns {
			if state = fmt.Appendf(state, "%q %v", c.pending, c.server != nil); c.server != nil {
				conns = append(conns, c.server)
			}
		}
	}
	return r.Stage.State(state, conns)
}

func (r *run) Shape() (shape uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, a := range r.actors {
		shape = shape*31 + a.shape
		for _, c := range a.readyConns() {
			shape += xxh3.HashString(c.pending[0][0])
		}
	}
	return shape
}

func (r *run) Ended(actor int) bool { return r.actors[actor].ended }
