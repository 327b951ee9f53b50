package commands

import "github.com/minired/minired/internal/call"

var keyCommands = call.Family{Group: "generic", Commands: []*call.Command{}}
