package commands

import "github.com/minired/minired/internal/call"

var hashCommands = call.Family{Group: "hash", Commands: []*call.Command{}}
