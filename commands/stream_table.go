package commands

import "github.com/minired/minired/internal/call"

var streamCommands = call.Family{Group: "stream", Commands: []*call.Command{
	{
		Name: "xack", Arity: -4, Run: xack, Flags: call.Write | call.Fast, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Update)),
		Syntax:  "key group id [id ...]",
		Summary: "Marks entries as handled, so that a group no longer has them pending.", Cost: "O(log N) an ID",
	},
	{
		Name: "xackdel", Arity: -6, Run: xackdel, Flags: call.Write | call.Fast, ACL: "@stream", Since: "8.2.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Update|call.Delete)),
		Syntax:  "key group [KEEPREF|DELREF|ACKED] IDS numids id [id ...]",
		Summary: "Marks entries as handled by a group, and deletes them.", Cost: "O(log N) an ID",
	},
	{
		Name: "xadd", Arity: -5, Run: xadd, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Update)),
		Tips:    "nondeterministic_output",
		Syntax:  "key [NOMKSTREAM] [KEEPREF|DELREF|ACKED] [IDMPAUTO pid|IDMP pid iid] [<MAXLEN|MINID> [=|~] threshold [LIMIT count]] <*|id> field value [field value ...]",
		Summary: "Adds an entry at the end of a stream, optionally only once, and may trim the oldest.", Cost: "O(1), and O(N) in the entries trimmed",
	},
	{
		Name: "xautoclaim", Arity: -6, Run: xautoclaim, Flags: call.Write | call.Fast, ACL: "@stream", Since: "6.2.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Delete)),
		Tips:    "nondeterministic_output",
		Syntax:  "key group consumer min-idle-time start [COUNT count] [JUSTID]",
		Summary: "Walks a group's pending entries, and hands the idle ones to a consumer.", Cost: "O(log N) an entry",
	},
	{
		Name: "xcfgset", Arity: -2, Run: xcfgset, Flags: call.Write | call.Fast, ACL: "@stream", Since: "8.6.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Update)),
		Syntax:  "key [IDMP-DURATION idmp-duration] [IDMP-MAXSIZE idmp-maxsize]",
		Summary: "Sets how long, and how many, idempotent additions a stream remembers.", Cost: "O(1)",
	},
	{
		Name: "xclaim", Arity: -6, Run: xclaim, Flags: call.Write | call.Fast, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Update)),
		Tips:    "nondeterministic_output",
		Syntax:  "key group consumer min-idle-time id [id ...] [IDLE ms] [TIME unix-time-milliseconds] [RETRYCOUNT count] [FORCE] [JUSTID] [LASTID lastid]",
		Summary: "Hands pending entries that are idle enough to a consumer.", Cost: "O(log N) an ID",
	},
	{
		Name: "xdel", Arity: -3, Run: xdel, Flags: call.Write | call.Fast, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Delete)),
		Syntax:  "key id [id ...]",
		Summary: "Deletes entries, leaving them pending in groups.", Cost: "O(log N) an ID",
	},
	{
		Name: "xdelex", Arity: -5, Run: xdelex, Flags: call.Write | call.Fast, ACL: "@stream", Since: "8.2.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Delete)),
		Syntax:  "key [KEEPREF|DELREF|ACKED] IDS numids id [id ...]",
		Summary: "Deletes entries, with a choice of what happens where groups still need them.", Cost: "O(log N) an ID and group",
	},
	{
		Name: "xgroup", Arity: -2, Since: "5.0.0",
		Summary: "Manages consumer groups.",
		Subcommands: []*call.Command{
			{
				Name: "xgroup|create", Arity: -5, Run: xgroupCreate, Flags: call.Write | call.DenyOOM, ACL: "@stream", Since: "5.0.0",
				Keys:    call.Keys(call.Key(2, call.RW|call.Insert)),
				Syntax:  "key group <id|$> [MKSTREAM] [ENTRIESREAD entries-read]",
				Summary: "Starts a group that reads from an ID on.", Cost: "O(1)",
			},
			{
				Name: "xgroup|createconsumer", Arity: 5, Run: xgroupCreateConsumer, Flags: call.Write | call.DenyOOM, ACL: "@stream", Since: "6.2.0",
				Keys:    call.Keys(call.Key(2, call.RW|call.Insert)),
				Syntax:  "key group consumer",
				Summary: "Adds a consumer to a group ahead of its first read.", Cost: "O(1)",
			},
			{
				Name: "xgroup|delconsumer", Arity: 5, Run: xgroupDelConsumer, Flags: call.Write, ACL: "@stream", Since: "5.0.0",
				Keys:    call.Keys(call.Key(2, call.RW|call.Delete)),
				Syntax:  "key group consumer",
				Summary: "Drops a consumer along with its pending entries.", Cost: "O(log N) a pending entry",
			},
			{
				Name: "xgroup|destroy", Arity: 4, Run: xgroupDestroy, Flags: call.Write, ACL: "@stream", Since: "5.0.0",
				Keys:    call.Keys(call.Key(2, call.RW|call.Delete)),
				Syntax:  "key group",
				Summary: "Drops a group along with its consumers and pending entries.", Cost: "O(1)",
			},
			{
				Name: "xgroup|setid", Arity: -5, Run: xgroupSetID, Flags: call.Write, ACL: "@stream", Since: "5.0.0",
				Keys:    call.Keys(call.Key(2, call.RW|call.Update)),
				Syntax:  "key group <id|$> [ENTRIESREAD entries-read]",
				Summary: "Moves the place from which a group reads on.", Cost: "O(1)",
			},
			{
				Name: "xgroup|help", Arity: 2, Run: replyHelp, Flags: call.Loading | call.Stale, ACL: "@stream", Since: "5.0.0",
				Summary: "Lists the subcommands.", Cost: "O(1)",
			},
		},
	},
	{
		Name: "xidmprecord", Arity: 5, Run: xidmprecord, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "@stream", Since: "8.6.2",
		Keys:    call.Keys(call.Key(1, call.RW|call.Update)),
		Syntax:  "key pid iid stream-id",
		Summary: "Notes that an entry came from a producer's idempotent message.", Cost: "O(log N)",
	},
	{
		Name: "xinfo", Arity: -2, Since: "5.0.0",
		Summary: "Describes streams and their readers.",
		Subcommands: []*call.Command{
			{
				Name: "xinfo|consumers", Arity: 4, Run: xinfoConsumers, Flags: call.ReadOnly, ACL: "@stream", Since: "5.0.0",
				Keys:    call.Keys(call.Key(2, call.RO|call.Access)),
				Tips:    "nondeterministic_output",
				Syntax:  "key group",
				Summary: "Describes each consumer of a group.", Cost: "O(N) in the consumers",
			},
			{
				Name: "xinfo|groups", Arity: 3, Run: xinfoGroups, Flags: call.ReadOnly, ACL: "@stream", Since: "5.0.0",
				Keys:    call.Keys(call.Key(2, call.RO|call.Access)),
				Syntax:  "key",
				Summary: "Describes each group of a stream, with its lag.", Cost: "O(N) in the groups",
			},
			{
				Name: "xinfo|stream", Arity: -3, Run: xinfoStream, Flags: call.ReadOnly, ACL: "@stream", Since: "5.0.0",
				Keys:    call.Keys(call.Key(2, call.RO|call.Access)),
				Syntax:  "key [FULL [COUNT count]]",
				Summary: "Describes a stream, in brief or with its entries and groups.", Cost: "O(N) in the stream's nodes and producers",
			},
			{
				Name: "xinfo|help", Arity: 2, Run: replyHelp, Flags: call.Loading | call.Stale, ACL: "@stream", Since: "5.0.0",
				Summary: "Lists the subcommands.", Cost: "O(1)",
			},
		},
	},
	{
		Name: "xlen", Arity: 2, Run: xlen, Flags: call.ReadOnly | call.Fast, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RO)),
		Syntax:  "key",
		Summary: "Counts a stream's entries.", Cost: "O(1)",
	},
	{
		Name: "xnack", Arity: -7, Run: xnack, Flags: call.Write | call.Fast, ACL: "@stream", Since: "8.8.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Update)),
		Syntax:  "key group <SILENT|FAIL|FATAL> IDS numids id [id ...] [RETRYCOUNT count] [FORCE]",
		Summary: "Gives pending entries back to their group, for anyone to claim at once.", Cost: "O(log N) an ID",
	},
	{
		Name: "xpending", Arity: -3, Run: xpending, Flags: call.ReadOnly, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RO|call.Access)),
		Tips:    "nondeterministic_output",
		Syntax:  "key group [[IDLE min-idle-time] start end count [consumer]]",
		Summary: "Sums up or lists what a group was given and has not acknowledged.", Cost: "O(log N + M) for M entries looked at",
	},
	{
		Name: "xrange", Arity: -4, Run: xrange, Flags: call.ReadOnly, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RO|call.Access)),
		Syntax:  "key start end [COUNT count]",
		Summary: "Reads the entries between two IDs, oldest first.", Cost: "O(log N + M) for M entries",
	},
	{
		Name: "xread", Arity: -4, Run: xread, Flags: call.ReadOnly | call.Blocking | call.MovableKeys, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.KeySpec{Flags: call.RO | call.Access, Keyword: "STREAMS", Index: 1, Last: -1, Step: 1, Limit: 2}),
		Syntax:  "[COUNT count] [BLOCK milliseconds] STREAMS key [key ...] id [id ...]",
		Summary: "Reads the entries after an ID from streams, and can wait for some.", Cost: "O(log N + M) for M entries",
	},
	{
		Name: "xreadgroup", Arity: -7, Run: xreadgroup, Flags: call.Write | call.Blocking | call.MovableKeys, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.KeySpec{Flags: call.RO | call.Access, Keyword: "STREAMS", Index: 4, Last: -1, Step: 1, Limit: 2}),
		Syntax:  "GROUP group consumer [COUNT count] [BLOCK milliseconds] [CLAIM min-idle-time] [NOACK] STREAMS key [key ...] id [id ...]",
		Summary: "Reads a group's new entries or a consumer's pending ones, and can wait for some.", Cost: "O(log N) an entry",
	},
	{
		Name: "xrevrange", Arity: -4, Run: xrevrange, Flags: call.ReadOnly, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RO|call.Access)),
		Syntax:  "key end start [COUNT count]",
		Summary: "Reads the entries between two IDs, newest first.", Cost: "O(log N + M) for M entries",
	},
	{
		Name: "xsetid", Arity: -3, Run: xsetid, Flags: call.Write | call.DenyOOM | call.Fast, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Update)),
		Syntax:  "key last-id [ENTRIESADDED entries-added] [MAXDELETEDID max-deleted-id]",
		Summary: "Overwrites a stream's last ID and its counters.", Cost: "O(1)",
	},
	{
		Name: "xtrim", Arity: -4, Run: xtrim, Flags: call.Write, ACL: "@stream", Since: "5.0.0",
		Keys:    call.Keys(call.Key(1, call.RW|call.Delete)),
		Tips:    "nondeterministic_output",
		Syntax:  "key <MAXLEN|MINID> [=|~] threshold [LIMIT count] [KEEPREF|DELREF|ACKED]",
		Summary: "Drops the oldest entries, by number or by ID.", Cost: "O(N) in the entries trimmed",
	},
}}
