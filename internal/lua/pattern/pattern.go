// Package pattern matches Lua's patterns. A pattern is compiled to a list of items, and
// matched by backtracking on a stack of choices that is never deeper than that list.
package pattern

import (
	"errors"
	"strings"
)

// MaxCaptures is Lua's limit on the captures in one pattern.
const MaxCaptures = 32

// ErrCaptureIndex is the error for a reference to a capture that does not exist.
var ErrCaptureIndex = errors.New("invalid capture index")

type kind byte

const (
	oneByte  kind = iota // a byte of the set, repeated as the item says
	opening              // (
	closing              // )
	position             // ()
	balanced             // %bxy
	frontier             // %f[set]
	repeated             // %1
	atEnd                // $
	mistake              // Lua complains of a malformed part only if matching gets that far
)

type item struct {
	kind        kind
	repeat      byte // 0, or one of ? * + -
	left, right byte // of a balanced
	capture     uint8
	set         byteSet
}

// ItemBytes is the most memory that one byte of a pattern can take, compiled and matching.
const ItemBytes = 64

// Pattern is a compiled pattern. It holds the state of its last match.
type Pattern struct {
	items    []item
	mistake  error
	captures []Capture
	choices  []choice
}

// Capture is the place of a captured substring, or a captured position.
type Capture struct {
	Start, End int
	IsPosition bool
	Unfinished bool // its parenthesis is never closed
}

// Compile compiles a pattern, in which ^ has no special meaning at the start.
func Compile(source string) *Pattern {
	p := &Pattern{items: make([]item, 0, len(source))}
	for source != "" && p.mistake == nil {
		var next item
		if next, source, p.mistake = p.parse(source); p.mistake != nil {
			next = item{kind: mistake}
		}
		p.items = append(p.items, next)
	}
	return p
}

func (p *Pattern) parse(source string) (next item, rest string, err error) {
	switch {
	case source == "$":
		return item{kind: atEnd}, "", nil
	case source[0] == '(':
		if len(p.captures) == MaxCaptures {
			return next, "", errors.New("too many captures")
		}
		next = item{kind: opening, capture: uint8(len(p.captures))}
		rest, empty := strings.CutPrefix(source[1:], ")")
		if empty {
			next.kind = position
		}
		p.captures = append(p.captures, Capture{IsPosition: empty, Unfinished: !empty})
		return next, rest, nil
	case source[0] == ')':
		for i := len(p.captures) - 1; i >= 0; i-- {
			if p.captures[i].Unfinished {
				p.captures[i].Unfinished = false
				return item{kind: closing, capture: uint8(i)}, source[1:], nil
			}
		}
		return next, "", errors.New("invalid pattern capture")
	case strings.HasPrefix(source, "%b"):
		if len(source) < 4 {
			return next, "", errors.New("unbalanced pattern")
		}
		return item{kind: balanced, left: source[2], right: source[3]}, source[4:], nil
	case strings.HasPrefix(source, "%f"):
		if !strings.HasPrefix(source, "%f[") {
			return next, "", errors.New("missing '[' after '%f' in pattern")
		}
		next.kind = frontier
		next.set, rest, err = parseSet(source[2:])
		return next, rest, err
	case len(source) > 1 && source[0] == '%' && '0' <= source[1] && source[1] <= '9':
		index := int(source[1]) - '1'
		if index < 0 || index >= len(p.captures) || p.captures[index].Unfinished {
			return next, "", ErrCaptureIndex
		}
		return item{kind: repeated, capture: uint8(index)}, source[2:], nil
	}
	next.set, rest, err = parseSet(source)
	if rest != "" && strings.IndexByte("?*+-", rest[0]) >= 0 {
		next.repeat, rest = rest[0], rest[1:]
	}
	return next, rest, err
}

// Captures returns those of the last match.
func (p *Pattern) Captures() []Capture { return p.captures }
