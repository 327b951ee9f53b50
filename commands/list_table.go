package commands

import "github.com/minired/minired/internal/call"

var listCommands = call.Family{Group: "list", Commands: []*call.Command{
	{
		Name: "lpush", Arity: -3, Run: lpush, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "@list", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Insert)),
		Syntax:  "key element [element ...]",
		Summary: "Adds elements at the front of a list.", Cost: "O(1) per element",
	},
	{
		Name: "brpop", Arity: -3, Run: brpop, Flags: call.Write | call.Blocking, ACL: "@list", Since: "2.0.0",
		Keys:    call.Keys(call.KeyRange(1, -2, 1, call.RW|call.Access|call.Delete)),
		Syntax:  "key [key ...] timeout",
		Summary: "Takes the last element of the first list that has one, waiting if none does.", Cost: "O(keys)",
	},
}}
