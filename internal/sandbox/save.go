package sandbox

import "context"

func (s *Session) markSave(context.Context, markLine) { s.refuse("minired does not implement @save.") }
