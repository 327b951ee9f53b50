package conformance_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/minired/minired/conformance"
)

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: conformance.Commands("")})
}

func TestReplayFailsItsScript(t *testing.T) {
	t.Setenv("PATH", "")
	t.Setenv("CI", "true")
	for name, c := range map[string]struct {
		against, script string
		fails           bool
	}{
		"a true reply":         {"none", "replay s\n-- s --\n> PING\nPONG\n", false},
		"a falsified reply":    {"none", "replay s\n-- s --\n> PING\nOK\n", true},
		"no reply":             {"none", "replay s\n-- s --\n> PING\n", true},
		"no file":              {"none", "replay\n", true},
		"a negated true reply": {"none", "! replay s\n-- s --\n> PING\nPONG\n", true},
		"no Redis in CI":       {"", "replay s\n-- s --\n> PING\nPONG\n", true},
	} {
		file := filepath.Join(t.TempDir(), "script.txtar")
		if err := os.WriteFile(file, []byte(c.script), 0o600); err != nil {
			t.Fatal(err)
		}
		var script verdict
		testscript.RunT(&script, testscript.Params{Files: []string{file}, Cmds: conformance.Commands(c.against)})
		if script.failed != c.fails {
			t.Errorf("%s: failed is %t", name, script.failed)
		}
	}
}

// verdict is a testscript.T that only notes a failure.
type verdict struct{ failed bool }

func (v *verdict) Run(_ string, script func(testscript.T)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		script(v)
	}()
	<-done
}

func (v *verdict) FailNow() {
	v.failed = true
	runtime.Goexit()
}

func (v *verdict) Fatal(...any) { v.FailNow() }
func (*verdict) Skip(...any)    { runtime.Goexit() }
func (*verdict) Log(...any)     {}
func (*verdict) Parallel()      {}
func (*verdict) Verbose() bool  { return false }
