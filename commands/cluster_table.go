package commands

import "github.com/minired/minired/internal/call"

var clusterCommands = call.Family{Group: "cluster", Commands: []*call.Command{}}
