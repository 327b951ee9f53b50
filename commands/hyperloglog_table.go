package commands

import "github.com/minired/minired/internal/call"

var hyperLogLogCommands = call.Family{Group: "hyperloglog", Commands: []*call.Command{}}
