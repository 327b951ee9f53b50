// Package explore searches the schedules of a few clients for one that breaks an invariant.
//
// It keeps no copy of the world. To reach a state it plays the moves that led there again, and it
// leaves each state only once, however many schedules reach it. Every reachable state is still
// visited, so an invariant that holds "always" needs no special care.
package explore

import (
	"context"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"
)

// Hash identifies a state.
type Hash = xxh3.Uint128

// Subject is something whose schedules can be explored.
type Subject interface {
	// Actors names the actors, in the order in which moves number them.
	Actors() []string
	// Play starts a new run, lends it to drive, and cleans up. It returns drive's error or its own.
	Play(drive func(Run) error) error
}

// Run is one execution of a Subject. Its errors are a *Violation, ErrRestart, ErrPointless or a mistake in the subject.
type Run interface {
	// Moves lists what may happen next, which is nothing once the run is over. It is valid until the next call.
	Moves() []Move
	// Do makes a move. It returns how many values of the move's Pick are known to matter.
	Do(Move) (picks int, err error)
	// Check judges the state that the last move led to. Again says that it has passed before.
	Check(again bool) error
	// State is equal for two runs only if they have the same futures. It is false if that cannot be told.
	State() (Hash, bool)
	// Shape is the same whenever the same moves are made, unless the subject is not deterministic.
	Shape() uint64
	// Ended reports whether an actor has run to its end.
	Ended(actor int) bool
}

var (
	// ErrRestart says that State has left out something that turns out to matter, and will not from now on.
	ErrRestart = errors.New("the search must start again")
	// ErrPointless says that a move turned out to do nothing.
	ErrPointless = errors.New("the move does nothing")
	// ErrUnrepeatable is the mistake of a subject that is not deterministic.
	ErrUnrepeatable = errors.New("the scenario did not behave the same when run again")
)

// Violation is a broken invariant.
type Violation struct {
	Where   string // as in "finally.lua:3" or "deadlock"
	Message string
}

func (v *Violation) Error() string { return v.Where + ": " + v.Message }

// Verdict is the answer of a search.
type Verdict int

// The verdicts.
const (
	Holds Verdict = iota
	Violated
	Undecided
)

func (v Verdict) String() string { return [...]string{"holds", "violated", "undecided"}[v] }

const (
	// DefaultSteps is the longest schedule that is followed.
	DefaultSteps = 1000
	// MaxEntries caps the states, transitions and untried moves that a search remembers.
	MaxEntries = 2_000_000
	// MaxPicks caps the outcomes of one random move.
	MaxPicks = 1 << 30

	// stepsPerSchedule makes long schedules use up the budget sooner.
	stepsPerSchedule = 50
	// sampledShare is the part of the budget that is added for sampling.
	sampledShare = 5
)

// Options bound a search.
type Options struct {
	Budget   int    // schedules to try in order
	Steps    int    // the longest schedule; 0 is DefaultSteps
	Seed     uint64 // for sampling
	Unpruned bool   // do not merge equal states
	// Progress, if set, is called after each schedule with the number so far.
	Progress func(schedules int)
}

// Result is what a search found.
type Result struct {
	Verdict   Verdict
	Schedules int // followed to their end, or to a state that another had reached
	Sampled   int // how many of those were drawn at random
	States    int

	Reason    string // why it is undecided
	Violation *Violation
	Schedule  Schedule // that leads to the violation, or to the mistake that Search returns
}

// Search explores a subject. An error is a mistake in the subject; the result then says how to reach it.
func Search(ctx context.Context, subject Subject, options Options) (Result, error) {
	if options.Steps == 0 {
		options.Steps = DefaultSteps
	}
	for {
		s := newSearch(ctx, subject, options)
		if result, err := s.conclude(s.explore()); !errors.Is(err, ErrRestart) {
			return result, err
		}
	}
}

// Follow plays one schedule with every check, and returns what stopped it, if anything did.
func Follow(run Run, schedule Schedule) error {
	if err := run.Check(false); err != nil {
		return err
	}
	for i, move := range schedule {
		if !offered(run, move) {
			return fmt.Errorf("%w: move %d of the schedule is not possible", ErrUnrepeatable, i+1)
		}
		if _, err := step(run, move, false); err != nil {
			return err
		}
	}
	return nil
}

func step(run Run, move Move, again bool) (picks int, err error) {
	if picks, err = run.Do(move); err != nil {
		return picks, err
	}
	return picks, run.Check(again)
}
