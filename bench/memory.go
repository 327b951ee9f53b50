package main

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// A server gets this long to hand freed memory back to the system.
const settleFor = 3 * time.Second

func measureMemory(ctx context.Context, results *table) error {
	stages := []struct {
		name string
		do   func(p *process) error
	}{
		{"empty", func(*process) error { return nil }},
		{"a million small keys", func(p *process) error {
			return p.fill(ctx, 1_000_000, func(pipe redis.Pipeliner, i int) { pipe.Set(ctx, numbered("key", i), "xxx", 0) })
		}},
		{"after FLUSHALL", func(p *process) error { return p.FlushAll(ctx).Err() }},
		{"after a 100 MB ECHO", func(p *process) error { return p.Echo(ctx, strings.Repeat("x", 100<<20)).Err() }},
	}
	var megabytes [ofMinired + 1][]float64
	for kind := range megabytes {
		p, err := spawn(ctx, kind)
		if err != nil {
			return err
		}
		defer p.stop()
		for _, stage := range stages {
			if err := stage.do(p); err != nil {
				return err
			}
			time.Sleep(settleFor)
			size, err := p.residentMegabytes(ctx)
			if err != nil {
				return err
			}
			megabytes[kind] = append(megabytes[kind], size)
		}
	}
	results.row("resident memory", "Redis, MB", "minired, MB", "minired ÷ Redis")
	for i, stage := range stages {
		theirs, ours := megabytes[ofRedis][i], megabytes[ofMinired][i]
		results.row(stage.name, fmt.Sprintf("%.0f", theirs), fmt.Sprintf("%.0f", ours), fmt.Sprintf("%.2f", ours/theirs))
	}
	return nil
}

func (p *process) residentMegabytes(ctx context.Context) (float64, error) {
	output, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(p.cmd.Process.Pid)).Output()
	if err != nil {
		return 0, err
	}
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	return kilobytes / 1024, err
}
