// Package storytest replays counterexamples on real Redis.
package storytest

import (
	"testing"

	"github.com/minired/minired/internal/replay"
	"github.com/minired/minired/internal/target/targettest"
	"github.com/minired/minired/internal/transcript"
)

// Replay wants each named transcript to give its replies on real Redis and on minired.
// Without Redis it skips the test, or fails it in CI.
func Replay(t *testing.T, transcripts map[string]string) {
	t.Helper()
	targettest.Redis(t)
	var files []*transcript.File
	for name, text := range transcripts {
		file, err := transcript.Parse(name, []byte(text))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		files = append(files, file)
	}
	runner, err := replay.New(t.Context(), replay.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	results, err := runner.Replay(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		if result.Differs() || len(result.Real.Skipped) > 0 || result.Real.Checked == 0 {
			t.Errorf("%s\nreal Redis: %+v\nminired: %+v\n%s", result.File.Name, result.Real, result.Minired, transcripts[result.File.Name])
		}
	}
}
