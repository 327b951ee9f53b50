package commands

import "github.com/minired/minired/internal/call"

var databaseCommands = call.Family{Group: "server", Commands: []*call.Command{}}
