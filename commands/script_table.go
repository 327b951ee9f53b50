package commands

import "github.com/minired/minired/internal/call"

var scriptCommands = call.Family{Group: "scripting", Commands: []*call.Command{}}
