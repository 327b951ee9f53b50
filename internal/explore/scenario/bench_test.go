package scenario

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/minired/minired/internal/explore"
)

// BenchmarkThreeByThree runs three actors of three commands on one key, with a check at the end.
// Unpruned, each of the 1,680 schedules runs to its end.
func BenchmarkThreeByThree(b *testing.B) {
	source := actors("local n = redis.call('GET', 'n') or 0\nredis.call('SET', 'n', n + 1)\nredis.call('INCR', 'n')", 3) +
		"-- finally.lua --\nassert(tonumber(redis.call('GET', 'n')) >= 2)"
	for _, unpruned := range []bool{true, false} {
		b.Run(fmt.Sprint("unpruned=", unpruned), func(b *testing.B) {
			schedules := 0
			for b.Loop() {
				report, err := verify(b.Context(), source, explore.Options{Unpruned: unpruned})
				if err != nil || report.Verdict != explore.Holds {
					b.Fatal(report, err)
				}
				schedules += report.Schedules
			}
			b.ReportMetric(float64(schedules)/b.Elapsed().Seconds(), "schedules/s")
			b.ReportMetric(float64(schedules)/float64(b.N), "schedules/op")
		})
	}
}

// BenchmarkMemory reports the largest live heap during searches in which no two schedules meet.
func BenchmarkMemory(b *testing.B) {
	source := actors("for i = 1, 5 do redis.call('APPEND', 'order', ACTOR) end", 4) + "-- finally.lua --\n"
	for _, budget := range []int{10_000, 100_000, 1_000_000, 4_000_000} {
		b.Run(fmt.Sprint("budget=", budget), func(b *testing.B) {
			var peak uint64
			measure := func(schedules int) {
				if schedules%(budget/100) == 0 {
					var stats runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&stats)
					peak = max(peak, stats.HeapAlloc)
				}
			}
			for b.Loop() {
				report, err := verify(b.Context(), source, explore.Options{Budget: budget, Progress: measure})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(report.Schedules), "schedules/op")
			}
			b.ReportMetric(float64(peak)/(1<<20), "MiB-live")
		})
	}
}
