package commands

import "github.com/minired/minired/internal/call"

var stringCommands = call.Family{Group: "string", Commands: []*call.Command{
	{
		Name: "get", Arity: 2, Run: get, Flags: call.ReadOnly | call.Fast, ACL: "@string", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RO|call.Access)),
		Syntax:  "key",
		Summary: "Reads a string.", Cost: "O(1)",
	},
}}
