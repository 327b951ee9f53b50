package commands

import "github.com/minired/minired/internal/call"

var setCommands = call.Family{Group: "set", Commands: []*call.Command{
	{
		Name: "sadd", Arity: -3, Run: sadd, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Insert)),
		Syntax:  "key member [member ...]",
		Summary: "Adds members to a set.", Cost: "O(1) a member",
	},
	{
		Name: "scard", Arity: 2, Run: scard, Flags: call.ReadOnly | call.Fast, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RO)),
		Syntax:  "key",
		Summary: "Counts a set's members.", Cost: "O(1)",
	},
	{
		Name: "sdiff", Arity: -2, Run: sdiff, Flags: call.ReadOnly, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.KeyRange(1, -1, 1, call.RO|call.Access)),
		Tips:    "nondeterministic_output_order",
		Syntax:  "key [key ...]",
		Summary: "Lists the members that only the first set has.", Cost: "O(N) in the members of all the sets",
	},
	{
		Name: "sdiffstore", Arity: -3, Run: sdiffstore, Flags: call.Write | call.DenyOOM, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.OW|call.Update), call.KeyRange(2, -1, 1, call.RO|call.Access)),
		Syntax:  "destination key [key ...]",
		Summary: "Saves the members that only the first set has under a key.", Cost: "O(N) in the members of all the sets",
	},
	{
		Name: "sinter", Arity: -2, Run: sinter, Flags: call.ReadOnly, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.KeyRange(1, -1, 1, call.RO|call.Access)),
		Tips:    "nondeterministic_output_order",
		Syntax:  "key [key ...]",
		Summary: "Lists the members that all the sets share.", Cost: "O(N*M) for M sets, the smallest of N members",
	},
	{
		Name: "sintercard", Arity: -3, Run: sintercard, Flags: call.ReadOnly | call.MovableKeys, ACL: "@set", Since: "7.0.0",
		Keys:    call.Keys(call.CountedKeys(1, 1, call.RO|call.Access)),
		Syntax:  "numkeys key [key ...] [LIMIT limit]",
		Summary: "Counts the members that all the sets share.", Cost: "O(N*M) for M sets, the smallest of N members",
	},
	{
		Name: "sinterstore", Arity: -3, Run: sinterstore, Flags: call.Write | call.DenyOOM, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.OW|call.Update), call.KeyRange(2, -1, 1, call.RO|call.Access)),
		Syntax:  "destination key [key ...]",
		Summary: "Saves the members that all the sets share under a key.", Cost: "O(N*M) for M sets, the smallest of N members",
	},
	{
		Name: "sismember", Arity: 3, Run: sismember, Flags: call.ReadOnly | call.Fast, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RO)),
		Syntax:  "key member",
		Summary: "Tells whether a set has a member.", Cost: "O(1)",
	},
	{
		Name: "smembers", Arity: 2, Run: smembers, Flags: call.ReadOnly, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RO|call.Access)),
		Tips:    "nondeterministic_output_order",
		Syntax:  "key",
		Summary: "Lists a set's members.", Cost: "O(N) in the members",
	},
	{
		Name: "smismember", Arity: -3, Run: smismember, Flags: call.ReadOnly | call.Fast, ACL: "@set", Since: "6.2.0",
		Keys:    call.Keys(call.Key(1, call.RO|call.Access)),
		Syntax:  "key member [member ...]",
		Summary: "Tells for each of several members whether a set has it.", Cost: "O(1) a member",
	},
	{
		Name: "smove", Arity: 4, Run: smove, Flags: call.Write | call.Fast, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Access|call.Delete), call.Key(2, call.RW|call.Insert)),
		Syntax:  "source destination member",
		Summary: "Takes a member out of one set and puts it in another.", Cost: "O(1)",
	},
	{
		Name: "spop", Arity: -2, Run: spop, Flags: call.Write | call.Fast, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Access|call.Delete)),
		Tips:    "nondeterministic_output",
		Syntax:  "key [count]",
		Summary: "Takes random members out of a set.", Cost: "O(1) a member",
	},
	{
		Name: "srandmember", Arity: -2, Run: srandmember, Flags: call.ReadOnly, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RO|call.Access)),
		Tips:    "nondeterministic_output",
		Syntax:  "key [count]",
		Summary: "Picks random members of a set, with repeats if the count is negative.", Cost: "O(1) a member",
	},
	{
		Name: "srem", Arity: -3, Run: srem, Flags: call.Write | call.Fast, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Delete)),
		Syntax:  "key member [member ...]",
		Summary: "Takes members out of a set.", Cost: "O(1) a member",
	},
	{
		Name: "sscan", Arity: -3, Run: sscan, Flags: call.ReadOnly, ACL: "@set", Since: "2.8.0",
		Keys:    call.Keys(call.Key(1, call.RO|call.Access)),
		Tips:    "nondeterministic_output",
		Syntax:  "key cursor [MATCH pattern] [COUNT count]",
		Summary: "Walks through a set, some members at a time.", Cost: "O(count) a call",
	},
	{
		Name: "sunion", Arity: -2, Run: sunion, Flags: call.ReadOnly, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.KeyRange(1, -1, 1, call.RO|call.Access)),
		Tips:    "nondeterministic_output_order",
		Syntax:  "key [key ...]",
		Summary: "Lists the members that any of the sets has.", Cost: "O(N) in the members of all the sets",
	},
	{
		Name: "sunionstore", Arity: -3, Run: sunionstore, Flags: call.Write | call.DenyOOM, ACL: "@set", Since: "1.0.0",
		Keys:    call.Keys(call.Key(1, call.OW|call.Update), call.KeyRange(2, -1, 1, call.RO|call.Access)),
		Syntax:  "destination key [key ...]",
		Summary: "Saves the members that any of the sets has under a key.", Cost: "O(N) in the members of all the sets",
	},
}}
