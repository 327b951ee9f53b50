package commands

import "github.com/minired/minired/internal/call"

var pubSubCommands = call.Family{Group: "pubsub", Commands: []*call.Command{}}
