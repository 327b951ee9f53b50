package sandbox

import (
	"slices"
	"time"

	"github.com/minired/minired/internal/resp"
	"github.com/minired/minired/internal/transcript"
)

// A rehearsal plays a history again under other conditions, to learn which replies depend on them.
type rehearsal struct {
	seed  uint64
	start time.Time
	// stall passes after each command that sets a deadline and after each wait, as on a slow machine.
	stall time.Duration
}

// play returns the events of each record. Like a replay, it follows the history's random draws and stream ids.
func (r rehearsal) play(history []record) [][]event {
	stage := newStage(r.seed, r.start)
	defer stage.engine.Close()
	played := make([][]event, len(history))
	made, shown := map[string]string{}, map[string]string{}
	stalled := time.Duration(0)
	for i, record := range history {
		was := record.events[0]
		step := was.Step
		step.Args = slices.Clone(step.Args)
		for j, arg := range step.Args {
			if id, ok := made[arg]; ok {
				step.Args[j] = id
			}
		}
		if popped := drawn(was); isCommand(step.Args, "spop") && len(popped) > 0 {
			step.Args = append([]string{"SREM", step.Args[1]}, popped...)
		}
		if step.Action == transcript.Advance {
			step.Wait, stalled = step.Wait+r.stall, 0
		}
		before, _ := stage.engine.NextDeadline()
		played[i] = stage.perform(step)
		aliasIDs(was, played[i][0], made, shown)
		if len(drawn(was)) > 0 && played[i][0].value.Kind != resp.Error && len(played[i][0].value.Text)+len(played[i][0].value.Items)+int(played[i][0].value.Int) > 0 {
			played[i][0] = was
		}
		for j, e := range played[i] {
			if e.Reply != nil && len(shown) > 0 {
				played[i][j].Reply = new(renamed(*e.Reply, shown))
			}
		}
		if after, _ := stage.engine.NextDeadline(); r.stall > 0 && stalled == 0 && after.Before(before) {
			stalled = r.stall
			played[i] = append(played[i], stage.perform(transcript.Step{Action: transcript.Advance, Wait: r.stall})[1:]...)
		}
	}
	return played
}

// drawn returns what a random command picked, if that is what the event is.
func drawn(e event) (picked []string) {
	if !isCommand(e.answers, "spop", "srandmember", "hrandfield", "zrandmember", "randomkey") {
		return nil
	}
	if e.value.Kind == resp.Bulk {
		return []string{e.value.Text}
	}
	for _, item := range e.value.Items {
		picked = append(picked, item.Text)
	}
	return picked
}

func aliasIDs(was, is event, made, shown map[string]string) {
	alias := func(args []string, was, is resp.Value) {
		if isCommand(args, "xadd") && slices.Contains(args, "*") && was.Kind == resp.Bulk && is.Kind == resp.Bulk {
			made[was.Text], shown[is.Text] = is.Text, was.Text
		}
	}
	alias(was.answers, was.value, is.value)
	for i := range min(len(was.queued), len(was.value.Items), len(is.value.Items)) {
		alias(was.queued[i], was.value.Items[i], is.value.Items[i])
	}
}

func renamed(reply transcript.Reply, names map[string]string) transcript.Reply {
	if name, ok := names[reply.Text]; ok {
		reply.Text = name
	}
	reply.Items = slices.Clone(reply.Items)
	for i, item := range reply.Items {
		reply.Items[i] = renamed(item, names)
	}
	return reply
}

// sameCourse reports whether the same clients blocked, failed, and were sent something.
func sameCourse(was, is []event) bool {
	return slices.EqualFunc(was, is, func(a, b event) bool {
		if a.Reply == nil || b.Reply == nil {
			return a.Reply == b.Reply
		}
		special := func(r *transcript.Reply) bool { return r.Form.IsAbsence() || r.Form == transcript.Error }
		return a.Client == b.Client && (a.Reply.Form == b.Reply.Form || !special(a.Reply) && !special(b.Reply))
	})
}

// agree reports whether two replies to a command differ in nothing but readings of the clock.
func agree(args []string, queued [][]string, a, b transcript.Reply) bool {
	if len(queued) > 0 && len(a.Items) == len(queued) && len(b.Items) == len(queued) {
		for i := range queued {
			if !agree(queued[i], nil, a.Items[i], b.Items[i]) {
				return false
			}
		}
		return true
	}
	switch {
	case a.Equal(b), transcript.PrintsRaw(args), isCommand(args, "time"):
		return true
	case a.Form != b.Form || len(a.Items) != len(b.Items) || !readsClock(args):
		return false
	case a.Form == transcript.Integer:
		return a.Text[0] != '-' && b.Text[0] != '-'
	}
	return len(a.Items) > 0 && slices.EqualFunc(a.Items, b.Items, func(a, b transcript.Reply) bool { return agree(args, nil, a, b) })
}

func readsClock(args []string) bool {
	return isCommand(args, "ttl", "pttl", "httl", "hpttl", "expiretime", "pexpiretime", "hexpiretime", "hpexpiretime", "object", "xpending", "xinfo")
}

// idlingBudget bounds the steps that are rehearsed in search of idle time to leave out.
const idlingBudget = 200_000

// withoutNeedlessIdling leaves out the time that passed while the user thought, wherever nothing came of it.
func (s *Session) withoutNeedlessIdling(history []record) []record {
	var candidates []int
	for i, record := range history {
		if record.idle && len(record.events) == 1 {
			candidates = append(candidates, i)
		}
	}
	dropped, budget := make([]bool, len(history)), idlingBudget
	remaining := func() (kept []record) {
		for i, record := range history {
			if !dropped[i] {
				kept = append(kept, record)
			}
		}
		return kept
	}
	mark := func(some []int, drop bool) {
		for _, i := range some {
			dropped[i] = drop
		}
	}
	var try func(some []int)
	try = func(some []int) {
		if len(some) == 0 || budget < 0 {
			return
		}
		budget -= len(history)
		if mark(some, true); s.holds(remaining()) {
			return
		}
		if mark(some, false); len(some) > 1 {
			try(some[:len(some)/2])
			try(some[len(some)/2:])
		}
	}
	try(candidates)
	return remaining()
}

// holds reports whether a shortened history still tells the same story.
func (s *Session) holds(history []record) bool {
	for i, events := range (rehearsal{seed: s.Seed, start: s.Start}).play(history) {
		if !sameCourse(history[i].events, events) {
			return false
		}
		for j, was := range history[i].events {
			if was.Reply != nil && !agree(was.answers, was.queued, *was.Reply, *events[j].Reply) {
				return false
			}
		}
	}
	return true
}

// widen returns the narrowest reply that accepts both what one accepts and another that came.
func widen(shown, came transcript.Reply) transcript.Reply {
	switch {
	case shown.Equal(came):
		return shown
	case came.Form == transcript.Integer && (shown.Form == transcript.Integer || shown.Form == transcript.AnyInteger):
		return transcript.Reply{Form: transcript.AnyInteger}
	case came.Form == transcript.String && (shown.Form == transcript.String || shown.Form == transcript.AnyString):
		return transcript.Reply{Form: transcript.AnyString}
	case came.Form == transcript.Error:
		return anyError
	case came.Form == transcript.Array && shown.Form == transcript.Array && len(shown.Items) == len(came.Items):
		shown.Items = slices.Clone(shown.Items)
		for i, item := range shown.Items {
			shown.Items[i] = widen(item, came.Items[i])
		}
		return shown
	}
	return transcript.Reply{Form: transcript.Any}
}

var anyError = transcript.Reply{Form: transcript.Matching, Text: "^[A-Z]+ "}
