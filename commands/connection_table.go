package commands

import "github.com/minired/minired/internal/call"

var connectionCommands = call.Family{Group: "connection", Commands: []*call.Command{
	{
		Name: "ping", Arity: -1, Run: ping, Flags: call.Fast, ACL: "@connection", Since: "1.0.0",
		Tips:    "request_policy:all_shards response_policy:all_succeeded",
		Syntax:  "[message]",
		Summary: "Answers PONG, or the message.", Cost: "O(1)",
	},
}}
