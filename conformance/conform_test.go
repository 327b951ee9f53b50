package conformance_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/minired/minired/conformance"
)

func TestLockExpires(t *testing.T) {
	conformance.OnBoth(t, func(t *testing.T, server *conformance.Server) {
		rdb := server.Client()
		rdb.SetNX(t.Context(), "lock", "a", 50*time.Millisecond)
		server.Advance(60 * time.Millisecond)
		if !rdb.SetNX(t.Context(), "lock", "b", 0).Val() {
			t.Error("the lock outlived its TTL")
		}
	})
}

func TestOnBothGivesTwoEmptyServers(t *testing.T) {
	conformance.OnBoth(t, func(t *testing.T, server *conformance.Server) {
		byAddress := redis.NewClient(&redis.Options{Addr: server.Addr()})
		defer byAddress.Close()
		server.Client().Incr(t.Context(), "runs")
		if runs, err := byAddress.Get(t.Context(), "runs").Result(); runs != "1" {
			t.Errorf("runs = %q, %v; want 1", runs, err)
		}
	})
}

func TestOnBothWithoutRedis(t *testing.T) {
	for ci, want := range map[string]string{"": "--- SKIP: TestLockExpires/redis", "true": "--- FAIL: TestLockExpires/redis"} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestLockExpires$", "-test.v")
		child.Env = append(os.Environ(), "PATH="+t.TempDir(), "CI="+ci)
		out, _ := child.CombinedOutput()
		if !strings.Contains(string(out), want) || !strings.Contains(string(out), "--- PASS: TestLockExpires/minired") {
			t.Errorf("with CI=%q, want %q and minired's half to pass, got:\n%s", ci, want, out)
		}
	}
}

func TestTheDocsShowATestThatRuns(t *testing.T) {
	page, errPage := os.ReadFile("../docs/conformance.md")
	source, errSource := os.ReadFile("conform_test.go")
	_, example, found := strings.Cut(string(page), "```go")
	example, _, _ = strings.Cut(example, "```")
	if errPage != nil || errSource != nil || !found || !strings.Contains(string(source), example) {
		t.Errorf("the example is not a test in this file (%v, %v):%s", errPage, errSource, example)
	}
}
