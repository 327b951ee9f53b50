package commands

import (
	"github.com/minired/minired/internal/call"
	"github.com/minired/minired/internal/data"
)

func lpush(c *call.Context) error {
	list, err := c.DB.List(c.Arg(1))
	if err != nil {
		return err
	}
	c.Reply.Int(list.Edit("lpush").PushFront(c.Args(2)...))
	return nil
}

func brpop(c *call.Context) error {
	keys := c.Argv[1 : c.Len()-1]
	seconds, err := c.Float(c.Len() - 1)
	if err != nil {
		return err
	}
	for _, key := range keys {
		list, err := c.DB.List(key)
		if err != nil {
			return err
		}
		if list.Exists() {
			c.Reply.Bulks(key, list.Edit("rpop").PopBack())
			return nil
		}
	}
	return c.Block(call.Wait{Keys: keys, Type: data.List, Timeout: int64(seconds * 1000)})
}
