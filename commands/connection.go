package commands

import "github.com/minired/minired/internal/call"

func ping(c *call.Context) error {
	switch {
	case c.Len() > 2:
		return c.WrongArity()
	case c.Client.Subscriber.Active() && !c.Reply.RESP3:
		c.Reply.Bulks("pong", append(c.Args(1), "")[0])
	case c.Len() == 2:
		c.Reply.Bulk(c.Arg(1))
	default:
		c.Reply.Status("PONG")
	}
	return nil
}
