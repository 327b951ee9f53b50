package explore

import "math/rand/v2"

// sample tries random schedules, which reach the many switches that an unfinished search has not come to.
func (s *search) sample() error {
	s.known, s.edges, s.queues = nil, nil, nil
	random := rand.New(rand.NewPCG(s.Seed, 0))
	count := max(s.Budget/sampledShare, 1)
	s.stepsLeft = min(count, 1<<24) * stepsPerSchedule
	for s.sampled < count && s.stepsLeft > 0 && s.ctx.Err() == nil {
		s.sampled++
		if err := s.play(func(run Run) error { return s.wander(run, random) }); err != nil {
			return err
		}
	}
	return nil
}

// wander draws its odds anew for each run: some flaws need long turns, and others constant switching.
func (s *search) wander(run Run, random *rand.Rand) error {
	switchOdds, faultOdds := 1<<random.IntN(5), 2<<random.IntN(5)
	var last Move
	for len(s.path) < s.Steps {
		moves := run.Moves()
		move, ok := usual(moves, last)
		if !ok {
			break
		}
		switch other := moves[random.IntN(len(moves))]; {
		case other.Kind.IsFault() && random.IntN(faultOdds) == 0,
			other.Kind == Send && (len(s.path) == 0 || move.Actor != last.Actor || random.IntN(switchOdds) == 0):
			move = other
		}
		move.Pick = random.Int32N(MaxPicks)
		s.path = append(s.path, move)
		if _, err := step(run, move, false); err != nil {
			return err
		}
		last = move
	}
	return nil
}
