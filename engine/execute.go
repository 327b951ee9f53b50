package engine

import "github.com/minired/minired/internal/call"

// execute runs a handler. Every command passes here: from a client, a transaction or a script, or rerun.
func (e *Engine) execute(c *call.Context) error {
	space := e.state.Keyspace
	space.Reading = c.Command.Is(call.ReadOnly)
	space.NoTouch = c.Client.NoTouch && c.Command.Name != "touch"
	err := c.Command.Run(c)
	space.Reading = false
	if err != nil {
		c.Reply.Error(err.Error())
	}
	space.Commit()
	e.trackReads(c)
	if c.Origin == call.FromClient && !c.Rerun {
		c.Client.EndRequest()
	}
	return err
}
