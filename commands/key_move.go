package commands

import (
	"math"

	"github.com/minired/minired/internal/call"
	"github.com/minired/minired/internal/data"
	"github.com/minired/minired/internal/keyspace"
)

const errSameObject call.Error = "ERR source and destination objects are the same"

// arrival is a key that a value is renamed, copied, moved or restored to.
// Redis announces these in an order of their own: "new" even for a key that was there, and "overwritten" last.
type arrival struct {
	db  *keyspace.DB
	key string
	old data.Type
}

func arriveAt(db *keyspace.DB, key string) arrival { return arrival{db, key, db.Lookup(key).Type()} }

func (a arrival) taken() bool { return a.old != data.None }

func (a arrival) put(value data.Value, deadline int64) {
	a.db.Delete(a.key, "")
	a.db.Put(a.key, value, "")
	if deadline != keyspace.NoDeadline {
		a.db.SetDeadline(a.key, deadline, "")
	}
}

func (a arrival) announce(event string, of data.Type) {
	a.db.Announce(a.key, keyspace.Generic, event)
	if a.taken() {
		a.db.Announce(a.key, keyspace.Overwritten, "overwritten")
		if a.old != of {
			a.db.Announce(a.key, keyspace.TypeChanged, "type_changed")
		}
	}
}

// moveFrom brings the command's key here, with the events VERB_from and VERB_to.
func (a arrival) moveFrom(c *call.Context, source keyspace.Item, verb string) {
	a.put(data.Leaving(c.Arg(1), source.Value()), source.Deadline())
	c.DB.Delete(c.Arg(1), verb+"_from")
	a.announce(verb+"_to", source.Type())
}

func rename(c *call.Context) error {
	if _, err := renameKey(c, true); err != nil {
		return err
	}
	c.Reply.OK()
	return nil
}

func renamenx(c *call.Context) error {
	renamed, err := renameKey(c, false)
	if err != nil {
		return err
	}
	c.Reply.Flag(renamed)
	return nil
}

func renameKey(c *call.Context, replace bool) (bool, error) {
	source := c.DB.Lookup(c.Arg(1))
	if !source.Exists() {
		return false, call.ErrNoSuchKey
	}
	target := arriveAt(c.DB, c.Arg(2))
	if c.Arg(1) == c.Arg(2) || target.taken() && !replace {
		return false, nil
	}
	target.moveFrom(c, source, "rename")
	return true, nil
}

func moveKey(c *call.Context) error {
	if c.Server.Config.ClusterEnabled {
		return call.Errorf("MOVE is not allowed in cluster mode")
	}
	db, err := namedDatabase(c, c.Arg(2))
	if err != nil {
		return err
	}
	if db == c.DB {
		return errSameObject
	}
	source, target := c.DB.Lookup(c.Arg(1)), arriveAt(db, c.Arg(1))
	moves := source.Exists() && !target.taken()
	if moves {
		target.moveFrom(c, source, "move")
	}
	c.Reply.Flag(moves)
	return nil
}

func copyKey(c *call.Context) error {
	db, replace := c.DB, false
	toDB := call.Option{Word: "DB", Values: 1, Take: func(values []string) (err error) {
		db, err = namedDatabase(c, values[0])
		return err
	}}
	if err := c.Options(3, toDB, call.Flag("REPLACE", &replace)); err != nil {
		return err
	}
	if db == c.DB && c.Arg(1) == c.Arg(2) {
		return errSameObject
	}
	countLookups(c, true)
	source := c.DB.Lookup(c.Arg(1))
	countLookups(c, false)
	target := arriveAt(db, c.Arg(2))
	copies := source.Exists() && (replace || !target.taken())
	if copies {
		target.put(data.Leaving(c.Arg(1), source.Value().Clone(c.Server.Keyspace.Limits)), source.Deadline())
		target.announce("copy_to", source.Type())
	}
	c.Reply.Flag(copies)
	return nil
}

func namedDatabase(c *call.Context, arg string) (*keyspace.DB, error) {
	number, err := call.ParseIntIn(arg, math.MinInt32, math.MaxInt32, "")
	if err != nil {
		return nil, err
	}
	return numberedDatabase(c, number)
}
