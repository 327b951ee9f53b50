package commands

import "github.com/minired/minired/internal/call"

func get(c *call.Context) error {
	value, err := c.DB.String(c.Arg(1))
	if err != nil {
		return err
	}
	c.Reply.BulkOrNull(value.Text(), value.Exists())
	return nil
}
