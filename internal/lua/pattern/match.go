package pattern

import (
	"errors"
	"strings"
)

// maxBacktracks is how often a match at one offset may go back, beyond once for each byte of its subject.
const maxBacktracks = 20_000_000

// ErrBacktracking is the error for a match that would take Lua seconds, if not years.
var ErrBacktracking = errors.New("ERR script exceeded minired's limit of 20 million backtracking steps in one pattern match")

// choice is a repeated item that could end somewhere else.
type choice struct {
	item  int
	at    int // where it ends now
	least int // where a greedy item ends at the earliest
}

// Meter is told of the work done, and may panic to stop it.
type Meter interface{ Spend(steps int) }

// Match matches at exactly the given offset, and returns where the match ends, or -1.
func (p *Pattern) Match(subject string, at int, meter Meter) (end int, err error) {
	p.choices = p.choices[:0]
	patience := maxBacktracks + len(subject)
	for next := 0; next < len(p.items); next++ {
		if p.items[next].kind == mistake {
			return -1, p.mistake
		}
		reached, ok := p.step(next, subject, at)
		meter.Spend(1 + (reached-at)/8)
		if at = reached; !ok {
			if next, at, ok = p.backtrack(subject); !ok {
				return -1, nil
			}
			if patience--; patience < 0 {
				return -1, ErrBacktracking
			}
		}
	}
	return at, nil
}

// step matches one item, and returns how far it read.
func (p *Pattern) step(index int, subject string, at int) (int, bool) {
	it := &p.items[index]
	switch it.kind {
	case opening, position:
		p.captures[it.capture].Start = at
	case closing:
		p.captures[it.capture].End = at
	case atEnd:
		return at, at == len(subject)
	case frontier:
		return at, !it.set.has(byteAt(subject, at-1)) && it.set.has(byteAt(subject, at))
	case balanced:
		return it.balance(subject, at)
	case repeated:
		earlier := p.captures[it.capture]
		if earlier.IsPosition {
			return at, false
		}
		return at + earlier.End - earlier.Start, strings.HasPrefix(subject[at:], subject[earlier.Start:earlier.End])
	default:
		return p.repeat(index, subject, at)
	}
	return at, true
}

func byteAt(subject string, at int) byte {
	if at < 0 || at >= len(subject) {
		return 0
	}
	return subject[at]
}

func (it *item) accepts(subject string, at int) bool {
	return at < len(subject) && it.set.has(subject[at])
}

func (it *item) balance(subject string, at int) (int, bool) {
	if at == len(subject) || subject[at] != it.left {
		return at, false
	}
	depth := 1
	for at++; at < len(subject) && depth > 0; at++ {
		switch subject[at] {
		case it.right:
			depth--
		case it.left:
			depth++
		}
	}
	return at, depth == 0
}

func (p *Pattern) repeat(index int, subject string, at int) (int, bool) {
	it := &p.items[index]
	least, most := at, len(subject)
	switch it.repeat {
	case 0:
		return at + 1, it.accepts(subject, at)
	case '-':
		p.choices = append(p.choices, choice{item: index, at: at})
		return at, true
	case '?':
		most = at + 1
	case '+':
		least++
	}
	for at < most && it.accepts(subject, at) {
		at++
	}
	if at > least {
		p.choices = append(p.choices, choice{item: index, at: at, least: least})
	}
	return at, at >= least
}

// backtrack changes the latest choice that has another way to go.
func (p *Pattern) backtrack(subject string) (index, at int, ok bool) {
	for ; len(p.choices) > 0; p.choices = p.choices[:len(p.choices)-1] {
		last := &p.choices[len(p.choices)-1]
		switch it := &p.items[last.item]; {
		case it.repeat == '-' && it.accepts(subject, last.at):
			last.at++
		case it.repeat != '-' && last.at > last.least:
			last.at--
		default:
			continue
		}
		return last.item, last.at, true
	}
	return 0, 0, false
}
