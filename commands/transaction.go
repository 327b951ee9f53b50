package commands

import "github.com/minired/minired/internal/call"

func multi(c *call.Context) error {
	if c.Client.Transaction != nil {
		return call.Errorf("MULTI calls can not be nested")
	}
	c.Client.Transaction = new(call.Transaction)
	c.Reply.OK()
	return nil
}

func exec(c *call.Context) error {
	transaction := c.Client.Transaction
	if transaction == nil {
		return call.Errorf("EXEC without MULTI")
	}
	intact := c.Client.Watcher.Intact()
	c.Client.EndTransaction()
	switch {
	case c.Server.Config.ClusterEnabled && !call.ShareSlot(transaction.Queue...):
		return call.ErrCrossSlot
	case transaction.Refused:
		return call.Error("EXECABORT Transaction discarded because of previous errors.")
	case !intact:
		c.Reply.NullArray()
		return nil
	}
	c.Reply.Array(len(transaction.Queue))
	for _, queued := range transaction.Queue {
		if err := c.Server.Engine.Permit(c.Client, call.FromExec, queued.Command, queued.Args); err != nil {
			c.Reply.Error(err.Error())
			continue
		}
		_ = c.Call(call.FromExec, queued.Command, queued.Args, c.Reply) // an error is that command's reply
	}
	return nil
}

func discard(c *call.Context) error {
	if c.Client.Transaction == nil {
		return call.Errorf("DISCARD without MULTI")
	}
	c.Client.EndTransaction()
	c.Reply.OK()
	return nil
}

func watch(c *call.Context) error {
	if c.Client.Transaction != nil {
		return call.Errorf("WATCH inside MULTI is not allowed")
	}
	for _, key := range c.Args(1) {
		c.Client.Watcher.Watch(c.DB, key)
	}
	c.Reply.OK()
	return nil
}

func unwatch(c *call.Context) error {
	c.Client.Watcher.Reset()
	c.Reply.OK()
	return nil
}
