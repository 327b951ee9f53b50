package stage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/minired/minired/commands"
	"github.com/minired/minired/internal/call"
	"github.com/minired/minired/internal/explore"
	"github.com/minired/minired/internal/explore/story"
)

// learned is what the runs so far have shown about the scenario.
type learned struct {
	// ChecksWrite says that a check changes the server, so that it cannot be skipped when a schedule is replayed.
	ChecksWrite bool

	keyOrder bool // the order of the keys shows, and is part of the state
	opaque   bool // something shows that State leaves out, so no two states count as equal
	unvaried map[string]bool
}

// NotVaried notes something that could come out otherwise in real life, and that the search holds fixed.
func (s *Stage) NotVaried(what string) {
	if s.unvaried == nil {
		s.unvaried = map[string]bool{}
	}
	s.unvaried[what] = true
}

// Unvaried lists what NotVaried has noted.
func (s *Stage) Unvaried() []string { return slices.Sorted(maps.Keys(s.unvaried)) }

// learn sets a fact that makes the states compared so far suspect.
func (s *Stage) learn(fact *bool) {
	if !*fact && s.Phase != story.Setup {
		if *fact = true; s.Story == nil {
			s.trouble = cmp.Or(s.trouble, explore.ErrRestart)
		}
	}
}

// screen looks at a command as the client sent it.
func (s *Stage) screen(args []string) {
	if s.Phase != story.Checking || s.ChecksWrite {
		return
	}
	if command, _ := s.commands.Resolve(args); command != nil {
		s.ChecksWrite = command.Is(call.Write|call.MayWrite|call.Admin) || command.Group == "scripting" || command.Group == "pubsub"
	}
}

// watchedCommands is the command table with an eye on the commands that involve more than the data,
// whether a client, a transaction or a script runs them.
func (s *Stage) watchedCommands() *call.Table {
	var families []call.Family
	for _, command := range commands.Table().All() {
		if command.Parent == nil {
			families = append(families, call.Family{Group: command.Group, Commands: []*call.Command{s.watched(command)}})
		}
	}
	return call.NewTable(families...)
}

func (s *Stage) watched(original *call.Command) *call.Command {
	command := *original
	command.Subcommands = nil
	for _, subcommand := range original.Subcommands {
		command.Subcommands = append(command.Subcommands, s.watched(subcommand))
	}
	switch name := command.Name; {
	case command.Run == nil:
	case slices.Contains([]string{"spop", "srandmember", "hrandfield", "zrandmember", "randomkey"}, name):
		command.Run = s.drawing(command.Run)
	default:
		for _, watch := range s.watchesFor(original) {
			run := command.Run
			command.Run = func(c *call.Context) error {
				watch(c)
				return run(c)
			}
		}
	}
	return &command
}

func (s *Stage) watchesFor(command *call.Command) (watches []func(*call.Context)) {
	when := func(applies bool, watch func(*call.Context)) {
		if applies {
			watches = append(watches, watch)
		}
	}
	is := func(names ...string) bool { return slices.Contains(names, command.Name) }
	tipped := slices.Contains(strings.Fields(command.Tips), "nondeterministic_output")
	hidden := seesHiddenState(command)

	when(hidden, func(*call.Context) { s.learn(&s.opaque) })
	when(is("keys", "scan"), func(*call.Context) { s.learn(&s.keyOrder) })
	when(is("xadd", "xtrim"), func(c *call.Context) {
		if slices.ContainsFunc(c.Argv, dependsOnStreamLayout) {
			s.learn(&s.opaque)
		}
	})
	when(is("eval", "eval_ro"), func(c *call.Context) { s.loaded(c.Argv[1]) })
	when(is("script|load"), func(c *call.Context) { s.loaded(c.Argv[2]) })
	when(is("evalsha", "evalsha_ro") || is("eval", "eval_ro"), func(*call.Context) {
		if s.unvaried[scriptChance] {
			s.learn(&s.opaque)
			s.varies = true
		}
	})
	when(is("time", "ttl", "pttl", "httl", "hpttl", "xautoclaim", "xclaim"), func(*call.Context) {
		if s.Phase == story.Acting {
			s.NotVaried("the clock's readings between deadlines")
		}
	})
	when(tipped && !is("xadd", "xtrim") || is("hello", "expiretime", "pexpiretime") || hidden && command.Group != "scripting",
		func(*call.Context) { s.varies = true })
	when(is("keys", "sinter", "sunion", "sdiff"), func(c *call.Context) { s.varies = s.varies || c.Origin != call.FromClient })
	when(command.Unordered() && !is("hello") || is("scan", "sscan", "hscan", "zscan"), func(*call.Context) {
		if s.Phase == story.Acting {
			s.NotVaried("the order of the elements from " + strings.ToUpper(command.Name))
		}
	})
	slices.Reverse(watches) // each wraps the ones before it
	return watches
}

const scriptChance = "math.random in scripts"

func (s *Stage) loaded(script string) {
	if strings.Contains(script, "random") && strings.Contains(script, "math") {
		s.NotVaried(scriptChance)
	}
	sum := xxh3.HashString(script)
	if at, found := slices.BinarySearch(s.scripts, sum); !found {
		s.scripts = slices.Insert(s.scripts, at, sum)
	}
}

func dependsOnStreamLayout(arg string) bool {
	return arg == "~" || strings.EqualFold(arg, "idmp") || strings.EqualFold(arg, "idmpauto")
}

// seesHiddenState reports whether a command may read or set anything that State leaves out.
// A command that is not known to be harmless counts as one that does.
func seesHiddenState(command *call.Command) bool {
	name := command.Name
	switch command.Group {
	case "string", "bitmap", "hyperloglog", "list", "hash", "set", "sorted-set", "geo", "stream", "transactions", "generic":
		return strings.HasPrefix(name, "object|") ||
			slices.Contains([]string{"dump", "zscan", "pfdebug", "xcfgset", "xidmprecord", "migrate"}, name)
	case "pubsub":
		return name == "pubsub|channels" || name == "pubsub|shardchannels"
	}
	return !slices.Contains([]string{
		"eval", "eval_ro", "evalsha", "evalsha_ro", "script|load", "script|exists",
		"ping", "echo", "select", "hello", "quit", "reset", "client|setinfo", "client|setname",
		"time", "dbsize", "flushdb", "flushall", "swapdb",
	}, name)
}
