// Package testscripts holds the scripts that the minired binary carries with it.
package testscripts

import "embed"

// Articles holds, under articles/, a transcript for each pattern of the four articles.
//
//go:embed articles/*.txtar
var Articles embed.FS
