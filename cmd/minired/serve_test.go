//go:build unix

package main

import (
	"bufio"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

func startServer(t *testing.T, commandLine string) (*exec.Cmd, *redis.Client) {
	process := child(t, commandLine+" --port 0 --busy-reply-threshold 10")
	log, err := process.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() })
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, addr, ready := strings.Cut(lines.Text(), "Ready to accept connections tcp "); ready {
			rdb := redis.NewClient(&redis.Options{Addr: addr, MaxRetries: -1, ReadTimeout: time.Minute})
			t.Cleanup(func() { rdb.Close() })
			return process, rdb
		}
	}
	t.Fatal("the server was never ready")
	return nil, nil
}

// spin returns once an endless script holds the server, and gives the script's end.
func spin(t *testing.T, rdb *redis.Client) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- rdb.Eval(t.Context(), "while true do end", nil).Err() }()
	for {
		err := rdb.Ping(t.Context()).Err()
		if redis.HasErrorPrefix(err, "BUSY") {
			return ended
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestServeExitsCleanly(t *testing.T) {
	for name, end := range map[string]func(*testing.T, *exec.Cmd, *redis.Client) error{
		"SIGTERM": func(_ *testing.T, process *exec.Cmd, _ *redis.Client) error {
			return process.Process.Signal(syscall.SIGTERM)
		},
		"Ctrl-C during a script": func(t *testing.T, process *exec.Cmd, rdb *redis.Client) error {
			spin(t, rdb)
			return process.Process.Signal(syscall.SIGINT)
		},
		"SHUTDOWN": func(t *testing.T, _ *exec.Cmd, rdb *redis.Client) error { return rdb.Shutdown(t.Context()).Err() },
	} {
		t.Run(name, func(t *testing.T) {
			process, rdb := startServer(t, "minired serve")
			if err := end(t, process, rdb); err != nil {
				t.Fatal(err)
			}
			if err := process.Wait(); err != nil {
				t.Error(err)
			}
		})
	}
}

// The server has one thread, which the script must not keep from the other clients.
func TestServeUnderRedisServersNameKillsAScript(t *testing.T) {
	_, rdb := startServer(t, "redis-server")
	ended := spin(t, rdb)
	if err := rdb.ScriptKill(t.Context()).Err(); err != nil {
		t.Fatal(err)
	}
	if err := <-ended; !redis.HasErrorPrefix(err, "Script killed by user") {
		t.Errorf("the script ended with %v", err)
	}
}
