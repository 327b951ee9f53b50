package engine

import "github.com/minired/minired/internal/call"

func (e *Engine) checkSlots(*call.Client, *call.Command, []string) error { return nil }
