package engine

import (
	"strings"

	"github.com/minired/minired/internal/call"
)

// welcome prepares a new connection.
func (e *Engine) welcome(c *Conn) { e.state.SignOut(&c.client) }

func (e *Engine) needsAuth(client *call.Client) bool { return e.state.NeedsAuth(client) }

// admit says why a client may not run a command now, checking in Redis's order.
func (e *Engine) admit(client *call.Client, command *call.Command, args []string) error {
	client.BeginRequest()
	if e.needsAuth(client) && !command.Is(call.NoAuth) {
		return call.Error("NOAUTH Authentication required.")
	}
	if client.Transaction != nil && command.Is(call.NoMulti) {
		return call.Errorf("Command not allowed inside a transaction")
	}
	if err := (host{e}).Permit(client, call.FromClient, command, args); err != nil {
		return err
	}
	if err := e.checkSlots(client, command, args); err != nil {
		return err
	}
	if client.Subscriber.Active() && !client.Reply.RESP3 && !allowedWhileSubscribed(command) {
		return call.Errorf("Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET "+
			"are allowed in this context", command.Name)
	}
	if e.busy != nil && !command.Is(call.AllowBusy) {
		return e.busy
	}
	return nil
}

func (h host) Permit(*call.Client, call.Origin, *call.Command, []string) error { return nil }

// refuse answers a command that will not run. The command is nil if it is unknown.
func (e *Engine) refuse(client *call.Client, command *call.Command, args []string, why error) {
	client.BeginRequest()
	defer client.EndRequest()
	switch {
	case command == nil && (call.IsWord(args[0], "post") || call.IsWord(args[0], "host:")):
		client.Link.Disconnect() // a web page is sending HTTP to this port
	case command != nil && command.Name == "exec":
		client.EndTransaction()
		client.Reply.Error("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(why.Error(), "ERR "))
	default:
		if client.Transaction != nil {
			client.Transaction.Refused = true
		}
		client.Reply.Error(why.Error())
	}
}

func allowedWhileSubscribed(command *call.Command) bool {
	switch command.Name {
	case "ping", "quit", "reset", "subscribe", "psubscribe", "ssubscribe", "unsubscribe", "punsubscribe", "sunsubscribe":
		return true
	}
	return false
}
