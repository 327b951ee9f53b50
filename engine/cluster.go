package engine

import "github.com/minired/minired/internal/call"

// checkSlots refuses keys that a cluster could keep on different nodes.
func (e *Engine) checkSlots(client *call.Client, command *call.Command, args []string) error {
	if e.state.Config.ClusterEnabled && !client.Internal && !call.ShareSlot(call.Queued{Command: command, Args: args}) {
		return call.ErrCrossSlot
	}
	return nil
}
