package engine

import "github.com/minired/minired/internal/call"

// pause is the state of CLIENT PAUSE.
type pause struct {
	until int64
	all   bool
	held  map[*Conn]*wait
	order []*Conn
}

func (h host) Pause(until int64, all bool) {
	p := &h.pause
	if until > h.state.Now {
		if p.until <= h.state.Now {
			*p = pause{}
		}
		p.until, p.all = max(p.until, until), p.all || all
		return
	}
	for _, c := range p.order {
		if c.wait != nil && c.wait == p.held[c] {
			h.timeouts.Set(&c.wait.timer, h.state.Now)
		}
	}
	*p = pause{}
}

func (h host) Stall(until int64) { h.stalledUntil = max(h.stalledUntil, until) }

func (e *Engine) isPaused(client *call.Client, command *call.Command, args []string) bool {
	if e.stalledUntil > e.state.Now && !client.Internal {
		return true
	}
	if e.pause.until <= e.state.Now || client.Internal {
		return false
	}
	return e.pause.all || e.state.FlagsOf(client, command, args)&(call.Write|call.MayWrite) != 0
}

func (e *Engine) holdForPause(c *Conn, args []string) {
	p := &e.pause
	again := func() { c.dispatch(args) }
	if e.stalledUntil > e.state.Now {
		e.hold(c, e.stalledUntil, again)
		return
	}
	e.hold(c, p.until, again)
	if p.held == nil {
		p.held = map[*Conn]*wait{}
	}
	p.held[c], p.order = c.wait, append(p.order, c)
}
