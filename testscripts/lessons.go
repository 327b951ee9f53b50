package testscripts

import "embed"

// Lessons holds lessons/*.txtar: a lesson for `minired learn` on each pattern of the articles.
//
//go:embed lessons/*.txtar
var Lessons embed.FS
