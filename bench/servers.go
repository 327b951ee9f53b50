package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

// The servers, in the order in which they take turns.
const (
	ofRedis = iota
	ofMinired
	ofMiniredis
	serverKinds
)

// process is a server on a loopback port, with a client.
type process struct {
	*redis.Client
	cmd  *exec.Cmd
	port string
}

func spawn(ctx context.Context, kind int) (*process, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	addr := listener.Addr().String()
	_, port, err := net.SplitHostPort(addr)
	if err = errors.Join(err, listener.Close()); err != nil {
		return nil, err
	}
	args := [serverKinds][]string{
		ofRedis:     {"redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""},
		ofMinired:   {*miniredBinary, "serve", "--port", port},
		ofMiniredis: {os.Args[0], "--serve-miniredis", port},
	}[kind]
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{redis.NewClient(&redis.Options{Addr: addr, ReadTimeout: time.Minute}), cmd, port}
	for start := time.Now(); time.Since(start) < 10*time.Second; time.Sleep(200 * time.Microsecond) {
		if conn, err := net.Dial("tcp", addr); err == nil {
			return p, conn.Close()
		}
	}
	p.stop()
	return nil, fmt.Errorf("%s did not start listening", args[0])
}

func (p *process) stop() {
	_ = p.Close()
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait() // reports the kill
}

// fill sends n commands in pipelines.
func (p *process) fill(ctx context.Context, n int, add func(pipe redis.Pipeliner, i int)) error {
	pipe := p.Pipeline()
	for i := range n {
		if add(pipe, i); pipe.Len() == 1000 || i == n-1 {
			if _, err := pipe.Exec(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// numbered spells a name as redis-benchmark expands __rand_int__.
func numbered(prefix string, i int) string { return fmt.Sprintf("%s:%012d", prefix, i) }

func serveMiniredis(ctx context.Context, port string) error {
	m := miniredis.NewMiniRedis()
	if err := m.StartAddr("127.0.0.1:" + port); err != nil {
		return err
	}
	<-ctx.Done()
	m.Close()
	return nil
}
