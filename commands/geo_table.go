package commands

import "github.com/minired/minired/internal/call"

var geoCommands = call.Family{Group: "geo", Commands: []*call.Command{}}
