package vm

import (
	"errors"
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	// PollInterval is the number of steps between polls. A step is an instruction, or
	// about as much work in a library function.
	PollInterval = 1000
	// MaxMemory is how far the heap may grow while one script runs.
	MaxMemory = 256 << 20

	measurements = 16 // for each limit's worth of allocations
	bytesPerStep = 64
	stackBytes   = 32 << 10
	// SlotBytes is a generous size for a table, or a value in one.
	SlotBytes = 96
)

// ErrMemory aborts a script that passes MaxMemory.
var ErrMemory = errors.New("ERR script exceeded minired's memory limit of 256 MiB")

// memoryLimit is MaxMemory, except in tests that would take too long to reach that.
var memoryLimit int64 = MaxMemory

// meter counts a script's steps and memory. It poses as a context because gopher-lua calls
// Done before every instruction and offers no other hook.
type meter struct {
	machine   *Machine
	poll      func() error
	steps     int   // since the last poll
	allocated int   // since the last measurement
	floor     int64 // the smallest heap seen in this run, or 0
}

func (m *meter) start(poll func() error) { *m = meter{machine: m.machine, poll: poll} }

func (m *meter) Deadline() (time.Time, bool) { return time.Time{}, false }
func (m *meter) Err() error                  { return nil }
func (m *meter) Value(any) any               { return nil }

func (m *meter) Done() <-chan struct{} {
	m.Spend(1)
	return nil
}

// Spend counts work, so that a script can be stopped inside a library function.
func (m *meter) Spend(steps int) {
	if m.steps += steps; m.steps >= PollInterval {
		m.catchUp()
	}
}

func (m *meter) catchUp() {
	for m.steps >= PollInterval {
		m.steps -= PollInterval
		if err := m.poll(); err != nil {
			Abort(err)
		}
		// One stack has a bounded size, but many can grow by calls alone.
		if len(m.machine.stacks)+len(m.machine.coroutines) > 2 {
			m.count(PollInterval * bytesPerStep)
		}
	}
}

// Reserve announces an allocation, and aborts the script if there is no room for it.
func (m *meter) Reserve(bytes int) {
	m.count(bytes)
	m.Spend(bytes / bytesPerStep)
}

// count looks at the heap only once a script has allocated a lot, and collects garbage
// before it blames the script.
func (m *meter) count(bytes int) {
	if bytes > MaxMemory {
		Abort(ErrMemory)
	}
	if m.allocated += bytes; int64(m.allocated) < memoryLimit/measurements {
		return
	}
	m.allocated = 0
	if m.growth()+int64(bytes) > memoryLimit {
		runtime.GC()
		if m.growth()+int64(bytes) > memoryLimit {
			Abort(ErrMemory)
		}
	}
}

func (m *meter) growth() int64 {
	size := HeapSize()
	if m.floor == 0 || size < m.floor {
		m.floor = size
	}
	return size - m.floor
}

// HeapSize is the memory that the process has in objects and stacks.
func HeapSize() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}

// Buffer builds a string within a machine's memory limit.
type Buffer struct {
	Machine *Machine
	data    []byte
}

func (b *Buffer) makeRoom(extra int) {
	if needed := len(b.data) + extra; needed > cap(b.data) {
		size := max(needed, cap(b.data)*3/2, 64)
		b.Machine.Reserve(size)
		b.data = append(make([]byte, 0, size), b.data...)
	}
}

// Add appends text.
func (b *Buffer) Add(text string) {
	b.makeRoom(len(text))
	b.data = append(b.data, text...)
}

// AddBytes appends bytes.
func (b *Buffer) AddBytes(data ...byte) {
	b.makeRoom(len(data))
	b.data = append(b.data, data...)
}

// Len is the length so far.
func (b *Buffer) Len() int { return len(b.data) }

// Value is the string so far.
func (b *Buffer) Value() String { return String(b.data) }
