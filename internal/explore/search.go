package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// node is a state, and the cheapest way found to it.
type node struct {
	parent int32
	move   Move
	shape  uint64

	settled    bool // nothing is expected to follow: the run is over, or was cut short
	hasTimeout bool // Outwait is possible and has not been tried
}

// branch is a move that has yet to be tried.
type branch struct {
	from  int32
	move  Move
	picks int32 // how many values of move.Pick are known to matter
}

type search struct {
	Options
	ctx     context.Context
	subject Subject

	nodes  []node
	known  map[Hash]int32
	edges  []edge // the transitions that need no crash or lost reply
	merged bool
	// queues[n] holds the branches that take n faults and preemptions.
	queues  [][]branch
	pending int

	path               Schedule // of the run in progress
	schedules, sampled int
	stepsLeft          int
	everEnded          []bool
	gap                string // why the search cannot be complete
}

func newSearch(ctx context.Context, subject Subject, options Options) *search {
	return &search{
		Options: options, ctx: ctx, subject: subject, known: map[Hash]int32{},
		stepsLeft: min(options.Budget, 1<<24) * stepsPerSchedule, everEnded: make([]bool, len(subject.Actors())),
	}
}

// explore returns nil if it found nothing wrong.
func (s *search) explore() error {
	if err := s.play(s.first); err != nil {
		return err
	}
	if err := s.subject.Play(func(run Run) error { return s.reach(run, int32(len(s.nodes)-1)) }); err != nil {
		return err
	}
	for {
		for cost := 0; cost < len(s.queues); cost++ {
			for len(s.queues[cost]) > 0 {
				if s.spent() {
					return s.sample()
				}
				next := s.queues[cost][0]
				s.queues[cost], s.pending = s.queues[cost][1:], s.pending-1
				if err := s.play(func(run Run) error { return s.try(run, next, cost) }); err != nil {
					return err
				}
			}
		}
		if err := s.escapeCircles(); err != nil || s.pending == 0 {
			return err
		}
	}
}

func (s *search) spent() bool {
	switch {
	case s.ctx.Err() != nil:
		s.gap = "the search was interrupted"
	case s.schedules >= s.Budget || s.stepsLeft <= 0:
		s.leaveGap("the budget ran out")
	case len(s.nodes)+len(s.edges)+s.pending >= MaxEntries:
		s.leaveGap(fmt.Sprintf("the search reached its limit of %d remembered states and moves", MaxEntries))
	default:
		return false
	}
	return true
}

func (s *search) leaveGap(why string) {
	if s.gap == "" {
		s.gap = why
	}
}

func (s *search) play(drive func(Run) error) error {
	s.path = s.path[:0]
	err := s.subject.Play(drive)
	s.schedules++
	s.stepsLeft -= len(s.path)
	if s.Progress != nil {
		s.Progress(s.schedules)
	}
	if errors.Is(err, ErrPointless) {
		return nil
	}
	return err
}

func (s *search) first(run Run) error {
	s.nodes = append(s.nodes, node{parent: -1, shape: run.Shape()})
	if err := run.Check(false); err != nil {
		return err
	}
	if next, ok := s.fanOut(run, 0, 0); ok {
		return s.descend(run, next, 0)
	}
	return nil
}

func (s *search) try(run Run, next branch, cost int) error {
	if err := s.reach(run, next.from); err != nil {
		return err
	}
	return s.descend(run, next, cost)
}

// reach plays the moves that lead to a known state.
func (s *search) reach(run Run, target int32) error {
	s.pathTo(target)
	for i, move := range s.path {
		err := ErrUnrepeatable
		if offered(run, move) {
			_, err = step(run, move, true)
		}
		if err != nil {
			s.path = s.path[:i+1]
			return repeatFailed(err)
		}
	}
	if run.Shape() != s.nodes[target].shape {
		return ErrUnrepeatable
	}
	return nil
}

// repeatFailed explains an error from moves that went well before.
func repeatFailed(err error) error {
	if errors.Is(err, ErrUnrepeatable) || errors.Is(err, ErrRestart) {
		return err
	}
	return fmt.Errorf("%w: this time, %s", ErrUnrepeatable, err.Error())
}

func (s *search) pathTo(target int32) {
	s.path = s.path[:0]
	for at := target; at > 0; at = s.nodes[at].parent {
		s.path = append(s.path, s.nodes[at].move)
	}
	slices.Reverse(s.path)
}

// descend takes a branch and then the usual moves, until the run ends or comes to a known state.
func (s *search) descend(run Run, next branch, cost int) error {
	if !offered(run, next.move) {
		return ErrUnrepeatable
	}
	for more := true; more; {
		s.path = append(s.path, next.move)
		picks, err := run.Do(next.move)
		// Though this outcome is pointless, the next may not be.
		if s.queueNextPick(next, picks, cost); err != nil {
			return err
		}
		at, isNew := s.arrive(run, next)
		if !isNew {
			return nil
		}
		if err := run.Check(false); err != nil {
			return err
		}
		next, more = s.fanOut(run, at, cost)
	}
	return nil
}

func (s *search) queueNextPick(taken branch, picks, cost int) {
	if picks >= MaxPicks {
		s.leaveGap("a random command has too many outcomes to try")
		picks = s.Steps
	}
	taken.picks = max(taken.picks, int32(picks))
	if taken.move.Pick++; taken.move.Pick < taken.picks {
		if taken.move.Pick == 1 {
			cost++
		}
		s.queue(taken, cost)
	}
}

func (s *search) arrive(run Run, by branch) (at int32, isNew bool) {
	at, isNew = int32(len(s.nodes)), true
	if !s.Unpruned {
		if state, ok := run.State(); ok {
			if earlier, seen := s.known[state]; seen {
				at, isNew, s.merged = earlier, false, true
			} else {
				s.known[state] = at
			}
			if by.move.Kind != Crash && by.move.Kind != Lose {
				s.edges = append(s.edges, edge{by.from, at})
			}
		}
	}
	if isNew {
		s.nodes = append(s.nodes, node{parent: by.from, move: by.move, shape: run.Shape()})
		for actor, ended := range s.everEnded {
			s.everEnded[actor] = ended || run.Ended(actor)
		}
	}
	return at, isNew
}

// fanOut queues the moves of a new state, but for the usual one, which it returns.
func (s *search) fanOut(run Run, at int32, cost int) (branch, bool) {
	moves, last := run.Moves(), s.nodes[at].move
	next, ok := usual(moves, last)
	if ok && len(s.path) >= s.Steps {
		s.giveUpOn(next)
		ok = false
	}
	if s.nodes[at].settled = !ok; !ok {
		return branch{}, false
	}
	preempts := at > 0 && next.Actor == last.Actor
	for _, move := range moves {
		switch {
		case move == next:
		case move.Kind == Outwait:
			s.nodes[at].hasTimeout = true
		case move.Kind.IsFault() || preempts:
			s.queue(branch{from: at, move: move}, cost+1)
		default:
			s.queue(branch{from: at, move: move}, cost)
		}
	}
	return branch{from: at, move: next}, true
}

// giveUpOn notes an endless run. Nothing can hold now, so the rest of the search is cut short too.
func (s *search) giveUpOn(next Move) {
	if s.gap != "" {
		return
	}
	who := "an actor"
	if next.Kind == Send {
		who = s.subject.Actors()[next.Actor]
	}
	s.gap = fmt.Sprintf("%s had not ended at the limit of %d steps in one schedule", who, s.Steps)
	s.Budget, s.stepsLeft = s.Budget/50, s.stepsLeft/50
}

func (s *search) queue(next branch, cost int) {
	for len(s.queues) <= cost {
		s.queues = append(s.queues, nil)
	}
	s.queues[cost] = append(s.queues[cost], next)
	s.pending++
}

func (s *search) conclude(err error) (Result, error) {
	result := Result{Schedules: s.schedules, Sampled: s.sampled, States: len(s.nodes)}
	switch {
	case errors.As(err, &result.Violation):
		result.Verdict = Violated
		result.Schedule, result.Violation, err = s.shrink(s.path, result.Violation)
	case err != nil:
		result.Verdict, result.Schedule = Undecided, s.path
	case s.gap != "":
		result.Verdict, result.Reason = Undecided, s.gap
	}
	return result, err
}
