package commands

import "github.com/minired/minired/internal/call"

var serverCommands = call.Family{Group: "server", Commands: []*call.Command{}}
