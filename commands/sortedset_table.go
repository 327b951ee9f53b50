package commands

import "github.com/minired/minired/internal/call"

var sortedSetCommands = call.Family{Group: "sorted-set", Commands: []*call.Command{}}
