package explore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Kind is what a move does.
type Kind uint8

// The kinds of move.
const (
	Send  Kind = iota // an actor's next command runs
	Wait              // no actor can move, so time passes
	Lose              // fault: an actor's next command runs, and its reply is lost
	Crash             // fault: an actor dies
	Jump              // fault: the clock jumps to the next deadline
	// Outwait lets time pass though actors can move. It is only made where they poll in a circle.
	Outwait
)

var kindNames = [...]string{Send: "", Wait: "@wait", Lose: "@lose:", Crash: "@crash:", Jump: "@jump", Outwait: "@outwait"}

// IsFault reports whether the move is one that need never happen.
func (k Kind) IsFault() bool { return k == Lose || k == Crash || k == Jump }

func (k Kind) hasActor() bool { return k == Send || k == Lose || k == Crash }

// MaxActors is the most actors that a subject may have.
const MaxActors = 64

// Move is one choice of the scheduler.
type Move struct {
	Kind  Kind
	Actor uint8
	Pick  int32 // selects among the outcomes of a random command
}

func offered(run Run, move Move) bool {
	move.Pick = 0
	return slices.Contains(run.Moves(), move)
}

// usual is the move that needs no fault and, if possible, no switch from the last move's actor.
func usual(moves []Move, last Move) (Move, bool) {
	if same := (Move{Kind: Send, Actor: last.Actor}); slices.Contains(moves, same) {
		return same, true
	}
	for _, move := range moves {
		if move.Kind == Send || move.Kind == Wait {
			return move, true
		}
	}
	return Move{}, false
}

// Schedule is the moves of one run.
type Schedule []Move

// Format writes a schedule as in "alice,bob,@crash:alice,@jump,bob=2".
func (s Schedule) Format(actors []string) string {
	words := make([]string, len(s))
	for i, move := range s {
		if words[i] = kindNames[move.Kind]; move.Kind.hasActor() {
			words[i] += actors[move.Actor]
		}
		if move.Pick != 0 {
			words[i] += "=" + strconv.Itoa(int(move.Pick))
		}
	}
	return strings.Join(words, ",")
}

// ParseSchedule reads what Format writes.
func ParseSchedule(text string, actors []string) (Schedule, error) {
	known := map[string]Move{}
	for kind := range kindNames {
		for actor := len(actors) - 1; actor >= 0; actor-- {
			move := Move{Kind: Kind(kind), Actor: uint8(actor)}
			known[Schedule{move}.Format(actors)] = move
		}
	}
	var schedule Schedule
	for word := range strings.SplitSeq(text, ",") {
		name, pick, picked := strings.Cut(strings.TrimSpace(word), "=")
		move, ok := known[name]
		if picked {
			n, err := strconv.ParseUint(pick, 10, 31)
			move.Pick, ok = int32(n), ok && err == nil
		}
		if !ok {
			return nil, fmt.Errorf("%q is not a move of this scenario", word)
		}
		schedule = append(schedule, move)
	}
	return schedule, nil
}

// CheckName says why a name cannot be an actor's. It has to fit in schedules and in transcripts' prompts.
func CheckName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	if name == "" || len(name) > 40 || strings.Trim(name, letters) != "" {
		return fmt.Errorf("the actor's name %q must be 1 to 40 ASCII letters, digits, '_', '-' or '.'", name)
	}
	return nil
}
