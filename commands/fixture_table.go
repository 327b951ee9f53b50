package commands

import "github.com/minired/minired/internal/call"

var fixtureCommands = call.Family{Group: "minired", Commands: []*call.Command{}}
