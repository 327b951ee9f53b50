// Package verify finds the schedule that breaks your Redis code, or shows that none does.
//
// Actors are ordinary functions that use go-redis, or a library on top of it, unchanged. [Run] plays them
// again and again on a fresh server, choosing at every command who goes next and which fault strikes.
// Sleeps and timeouts take no real time. For scenarios in Lua, see `minired verify --help`.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minired/minired/internal/explore"
	"github.com/minired/minired/internal/explore/bubble"
	"github.com/minired/minired/internal/explore/stage"
)

// Dialer connects to the server of the current run, whatever the address. It fits go-redis's Options.Dialer.
type Dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// Func is an actor, the setup or a check. It runs in a [testing/synctest] bubble, once for each schedule.
// It should make its own client, close it, and return when the context ends.
type Func = func(ctx context.Context, dial Dialer) error

// Scenario is some clients, what must be true of them, and what may go wrong.
type Scenario struct {
	// Setup runs first, alone. It is the place to reset Go variables that actors and checks share.
	Setup Func
	// Actors run at the same time. An error or a panic from one is a violation.
	Actors map[string]Func
	// Always runs after every step, and Finally once every actor has ended or crashed. An error is a violation.
	Always, Finally Func

	// Crash names the actors that may die between any two steps.
	Crash []string
	// Retry names the actors that may lose one reply, together with the connection. What follows is up to their client.
	Retry []string
	// Expire lets the clock jump, between any two steps, to the next deadline or the end of an actor's sleep.
	// Without it, time passes only while no actor has a command to send.
	Expire bool

	// Isolated promises that actors affect each other and the checks only through Redis, or through variables
	// that a single actor writes and only checks read. Schedules that reach the same state are then explored
	// once, which is far faster.
	Isolated bool
	// Budget is how many schedules are tried in order, 20,000 by default. A fifth as many are then drawn from Seed.
	Budget int
	// Seed chooses the schedules that are drawn past the budget.
	Seed uint64

	// Want is the verdict with which the test passes.
	Want Verdict
}

// Verdict is the answer of a search.
type Verdict int

// The verdicts.
const (
	Holds     = Verdict(explore.Holds)     // in every schedule
	Violated  = Verdict(explore.Violated)  // in the schedule that the result gives
	Undecided = Verdict(explore.Undecided) // the budget ran out, or an actor did not end
)

func (v Verdict) String() string { return explore.Verdict(v).String() }

// Result is what a search found.
type Result struct {
	Verdict   Verdict
	Schedules int    // how many were run
	Report    string // for people: the verdict, with the story of a violation
	// Schedule leads to the violation. With it in the environment variable MINIRED_SCHEDULE, Run plays it alone.
	Schedule string
	// Transcript is the violation as a file for `minired replay`.
	Transcript string
}

const (
	defaultBudget    = 20_000
	scheduleVariable = "MINIRED_SCHEDULE"
)

// patience is how long, in real time, the user's code may take between two commands. Tests shorten it.
var patience = 30 * time.Second

// calls counts each running test's calls of Run, since a schedule belongs to only one of them.
var calls sync.Map

// callPrefix goes before the schedules of this call of Run: nothing for a test's first, then "2/" and so on.
func callPrefix(t *testing.T) string {
	counter, known := calls.LoadOrStore(t, new(atomic.Int64))
	if !known {
		t.Cleanup(func() { calls.Delete(t) })
	}
	if call := counter.(*atomic.Int64).Add(1); call > 1 {
		return fmt.Sprint(call, "/")
	}
	return ""
}

// Run explores a scenario. It fails the test if the verdict is not the one wanted, and ends it if the
// scenario is wrong or does not behave the same when run again. It must not be called in a synctest bubble.
func Run(t *testing.T, scenario Scenario) Result {
	t.Helper()
	prefix := callPrefix(t)
	only, mine := strings.CutPrefix(os.Getenv(scheduleVariable), prefix)
	if !mine || strings.Contains(only, "/") {
		only = ""
	}
	result, err := run(t, scenario, only)
	if result.Schedule != "" {
		result.Schedule = prefix + result.Schedule
	}
	switch {
	case err != nil:
		t.Fatalf("verify: %v", err)
	case result.Verdict == scenario.Want:
		t.Log(result.Report)
	case result.Verdict == Violated:
		t.Errorf("%s\nRerun exactly this schedule:\n%s", result.Report, rerunLine(t.Name(), result.Schedule))
	default:
		t.Errorf("wanted the verdict %q, and got:\n%s", scenario.Want, result.Report)
	}
	return result
}

func rerunLine(test, schedule string) string {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	directory := cmp.Or(packageDirectory, ".")
	return fmt.Sprintf("%s=%s go test -C %s -run %s", scheduleVariable, schedule, forShell(directory), forShell(pattern))
}

// packageDirectory is where go test starts a test binary, before any test can move.
var packageDirectory, _ = os.Getwd()

func forShell(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func run(t *testing.T, scenario Scenario, only string) (Result, error) {
	subject, faults, err := scenario.subject(t)
	if err != nil {
		return Result{}, err
	}
	var report stage.Report
	if only != "" {
		report, err = subject.Stage.Follow(subject, only)
	} else {
		options := explore.Options{Budget: cmp.Or(scenario.Budget, defaultBudget), Seed: scenario.Seed}
		report, err = subject.Stage.Search(context.Background(), subject, options)
	}
	if errors.Is(err, explore.ErrUnrepeatable) {
		err = fmt.Errorf("%w (reset shared variables in Setup, and turn off random delays, as with go-redis's MinRetryBackoff: -1)", err)
	}
	if err != nil && report.Story != nil && len(report.Story.Steps()) > 0 {
		err = fmt.Errorf("%w\n\n%s", err, report.Story)
	}
	if err != nil {
		return Result{}, err
	}
	report.Faults = faults
	result := Result{Verdict: Verdict(report.Verdict), Schedules: report.Schedules, Report: report.String()}
	if report.Verdict == explore.Violated {
		result.Schedule = report.Schedule.Format(subject.Actors())
		result.Transcript = report.Story.Transcript("A counterexample from " + t.Name())
	}
	return result, nil
}

func (s Scenario) subject(t *testing.T) (subject *bubble.Subject, faults []string, err error) {
	if len(s.Actors) == 0 || len(s.Actors) > explore.MaxActors {
		return nil, nil, fmt.Errorf("a scenario needs 1 to %d actors", explore.MaxActors)
	}
	if s.Budget < 0 {
		return nil, nil, errors.New("the budget is negative")
	}
	for _, name := range slices.Concat(s.Crash, s.Retry) {
		if s.Actors[name] == nil {
			return nil, nil, fmt.Errorf("a fault names %q, which is no actor", name)
		}
	}
	subject = &bubble.Subject{
		T: t, Stage: stage.New(), Setup: s.Setup, Always: s.Always, Finally: s.Finally, Expire: s.Expire, Isolated: s.Isolated,
		Patience: patience,
	}
	for _, name := range slices.Sorted(maps.Keys(s.Actors)) {
		role := bubble.Role{Name: name, Act: s.Actors[name], Crash: slices.Contains(s.Crash, name), Retry: slices.Contains(s.Retry, name)}
		if err := explore.CheckName(name); err != nil {
			return nil, nil, err
		}
		if role.Act == nil {
			return nil, nil, fmt.Errorf("the actor %q is nil", name)
		}
		if role.Crash {
			faults = append(faults, "crash "+name)
		}
		if role.Retry {
			faults = append(faults, "retry "+name)
		}
		subject.Roles = append(subject.Roles, role)
	}
	if s.Expire {
		faults = append(faults, "expire")
	}
	return subject, faults, nil
}
