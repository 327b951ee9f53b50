package server

func (s *Server) transcript(int) string { return "" }
