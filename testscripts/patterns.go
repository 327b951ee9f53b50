package testscripts

import "embed"

// Patterns holds patterns/*.txtar: scenarios for `minired verify`, a flawed and a repaired one for each pattern.
//
//go:embed patterns/*.txtar
var Patterns embed.FS
