package commands

import "github.com/minired/minired/internal/call"

var streamCommands = call.Family{Group: "stream", Commands: []*call.Command{}}
