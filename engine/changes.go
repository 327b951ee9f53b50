package engine

import (
	"github.com/minired/minired/internal/call"
	"github.com/minired/minired/internal/keyspace"
)

// Changed implements keyspace.Observer.
func (h host) Changed(change *keyspace.Change) {
	h.signal(waitKey{change.DB.Number, change.Key})
}

// Replaced implements keyspace.Observer.
func (h host) Replaced(db int, _ bool) { h.signalAll(db) }

func (e *Engine) trackReads(*call.Context) {}

// commandEnded follows the outermost command, EXEC or script.
func (e *Engine) commandEnded() { e.state.Keyspace.Commit() }
