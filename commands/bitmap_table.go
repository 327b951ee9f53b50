package commands

import "github.com/minired/minired/internal/call"

var bitmapCommands = call.Family{Group: "bitmap", Commands: []*call.Command{}}
