package stage

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/minired/minired/internal/explore"
	"github.com/minired/minired/internal/explore/story"
)

// Report is the result of a search, ready to be shown.
type Report struct {
	explore.Result
	Story    *story.Story // of the violation, or of the mistake
	Faults   []string     // that were allowed
	Unvaried []string
	Doubts   []string // signs that the checks could not have failed
}

// Search explores a subject that plays on this stage.
func (s *Stage) Search(ctx context.Context, subject explore.Subject, options explore.Options) (Report, error) {
	result, err := explore.Search(ctx, subject, options)
	report := Report{Result: result, Unvaried: s.Unvaried()}
	switch {
	case err != nil && len(result.Schedule) > 0:
		report.Story, _ = s.Tell(subject, result.Schedule)
		report.Story.Ending = err.Error()
	case err == nil && result.Violation != nil:
		report.Story, _ = s.Tell(subject, result.Schedule)
		report.Story.Ending = result.Violation.Error()
	}
	return report, err
}

// Follow plays one written schedule and no other.
func (s *Stage) Follow(subject explore.Subject, written string) (Report, error) {
	schedule, err := explore.ParseSchedule(written, subject.Actors())
	if err != nil {
		return Report{}, err
	}
	report := Report{Result: explore.Result{Verdict: explore.Violated, Schedules: 1, Schedule: schedule}}
	report.Story, err = s.Tell(subject, schedule)
	if err == nil {
		report.Verdict, report.Reason = explore.Undecided, "only the given schedule was run"
		return report, nil
	}
	if report.Story.Ending = err.Error(); errors.As(err, &report.Violation) {
		return report, nil
	}
	return report, err
}

// String gives the verdict with its story or its small print.
func (r Report) String() string {
	switch r.Verdict {
	case explore.Violated:
		return fmt.Sprintf("violated, found in %s\n\n%s", count(r.Schedules, "schedule"), r.Story)
	case explore.Undecided:
		return fmt.Sprintf("undecided: %s\n  No violation in %s, %d of them drawn at random.\n",
			r.Reason, count(r.Schedules, "schedule"), r.Sampled)
	}
	faults := "none"
	if len(r.Faults) > 0 {
		faults = strings.Join(r.Faults, ", ")
	}
	text := fmt.Sprintf("holds in every schedule (%d explored, %s)\n  Faults allowed: %s.\n", r.Schedules, count(r.States, "state"), faults)
	if len(r.Unvaried) > 0 {
		text += "  Not varied: " + strings.Join(r.Unvaried, "; ") + ".\n"
	}
	for _, doubt := range r.Doubts {
		text += "  Warning: " + doubt + ".\n"
	}
	return text
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
