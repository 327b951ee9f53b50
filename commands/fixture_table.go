package commands

import "github.com/minired/minired/internal/call"

const fixtureFlags = call.Admin | call.NoScript | call.Loading | call.Stale

var fixtureCommands = call.Family{Group: call.FixtureGroup, Commands: []*call.Command{{
	Name: "minired", Arity: -2,
	Summary: "Controls minired's clock and faults. Redis has no such command.",
	Subcommands: []*call.Command{
		{
			Name: "minired|advance", Arity: 3, Run: fixtureAdvance, Flags: fixtureFlags,
			Syntax:  "duration",
			Summary: "Moves the clock forward by a duration such as 30s.", Cost: "O(what falls due)",
		},
		{
			Name: "minired|freeze", Arity: -2, Run: fixtureFreeze, Flags: fixtureFlags,
			Syntax:  "[unix-time-milliseconds]",
			Summary: "Stops the clock, now or at a later instant.", Cost: "O(what falls due)",
		},
		{
			Name: "minired|thaw", Arity: 2, Run: fixtureThaw, Flags: fixtureFlags,
			Summary: "Lets the clock flow again.", Cost: "O(1)",
		},
		{
			Name: "minired|fault", Arity: -3, Run: fixtureFault, Flags: fixtureFlags,
			Syntax: "[COMMAND name] [KEY pattern] [SKIP count] [TIMES count] [DELAY duration] [HOLD] " +
				"[ERROR text|DROPREQUEST|DROPREPLY]",
			Summary: "Makes chosen commands go wrong, and gives the fault's ID.", Cost: "O(1)",
		},
		{
			Name: "minired|release", Arity: -2, Run: fixtureRelease, Flags: fixtureFlags,
			Syntax:  "[id [id ...]]",
			Summary: "Ends the named faults or all of them, and lets the commands that they hold run.", Cost: "O(faults)",
		},
		{
			Name: "minired|restart", Arity: -2, Run: fixtureRestart, Flags: fixtureFlags | call.NoMulti,
			Syntax:  "[EMPTY]",
			Summary: "Drops every connection and the script cache, and with EMPTY the data too.", Cost: "O(clients)",
		},
		{
			Name: "minired|help", Arity: 2, Run: replyHelp, Flags: call.Loading | call.Stale,
			Summary: "Lists the subcommands.", Cost: "O(1)",
		},
	},
}}}
