package commands

import "github.com/minired/minired/internal/call"

var setCommands = call.Family{Group: "set", Commands: []*call.Command{}}
