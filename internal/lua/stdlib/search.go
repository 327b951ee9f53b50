package stdlib

import (
	"errors"
	"strings"

	"github.com/minired/minired/internal/lua/pattern"
	"github.com/minired/minired/internal/lua/vm"
)

// search is a pattern at work on a subject, with the place of its last match.
type search struct {
	pattern    *pattern.Pattern
	subject    string
	anchored   bool
	start, end int
}

func newSearch(c vm.Call, mayAnchor bool) *search {
	s := &search{subject: c.Text(1)}
	source := vm.UpToNUL(c.Text(2))
	if mayAnchor {
		source, s.anchored = strings.CutPrefix(source, "^")
	}
	c.Reserve(len(source) * pattern.ItemBytes)
	s.pattern = pattern.Compile(source)
	return s
}

// from finds the first match at or after an offset.
func (s *search) from(c vm.Call, offset int) bool {
	for ; offset <= len(s.subject); offset++ {
		end, err := s.pattern.Match(s.subject, offset, c.Machine)
		if errors.Is(err, pattern.ErrBacktracking) {
			vm.Abort(err) // Redis has no such error, so a pcall must not hide it
		} else if err != nil {
			c.Errorf("%s", err)
		}
		if end >= 0 {
			s.start, s.end = offset, end
			return true
		}
		if s.anchored {
			break
		}
	}
	return false
}

// capture returns one capture. In a pattern with none, the whole match is the first.
func (s *search) capture(c vm.Call, index int) vm.Value {
	captures := s.pattern.Captures()
	if index >= len(captures) {
		if index > 0 {
			c.Errorf("%s", pattern.ErrCaptureIndex)
		}
		return vm.String(s.subject[s.start:s.end])
	}
	capture := captures[index]
	if capture.Unfinished {
		c.Errorf("unfinished capture")
	}
	if capture.IsPosition {
		return vm.Number(capture.Start + 1)
	}
	return vm.String(s.subject[capture.Start:capture.End])
}

func (s *search) captures(c vm.Call, atLeast int) []vm.Value {
	values := make([]vm.Value, max(len(s.pattern.Captures()), atLeast))
	for i := range values {
		values[i] = s.capture(c, i)
	}
	return values
}

func startArg(c vm.Call, subject string) int { return max(offsetArg(c, 3, 1, len(subject))-1, 0) }

func find(c vm.Call) int {
	subject, wanted := c.Text(1), c.Text(2)
	start := startArg(c, subject)
	if vm.Truthy(c.Arg(4)) || !strings.ContainsAny(vm.UpToNUL(wanted), "^$*+?.([%-") {
		at := strings.Index(subject[start:], wanted)
		if at < 0 {
			c.Spend((len(subject) - start) / 256)
			return c.Return(vm.Nil)
		}
		c.Spend(at / 256)
		return c.Return(vm.Number(start+at+1), vm.Number(start+at+len(wanted)))
	}
	if s := newSearch(c, true); s.from(c, start) {
		return c.Return(vm.Number(s.start+1), vm.Number(s.end)) + c.Return(s.captures(c, 0)...)
	}
	return c.Return(vm.Nil)
}

func match(c vm.Call) int {
	if s := newSearch(c, true); s.from(c, startArg(c, s.subject)) {
		return c.Return(s.captures(c, 1)...)
	}
	return c.Return(vm.Nil)
}

// after is where to look for the next match, which must not be the same empty one.
func (s *search) after() int { return max(s.end, s.start+1) }

func gmatch(c vm.Call) int {
	s, offset := newSearch(c, false), 0
	return c.Return(vm.NewFunction(func(c vm.Call) int {
		if !s.from(c, offset) {
			return 0
		}
		offset = s.after()
		return c.Return(s.captures(c, 1)...)
	}))
}

func gsub(c vm.Call) int {
	s := newSearch(c, true)
	most := c.OptInt(4, len(s.subject)+1)
	switch c.Arg(3).(type) {
	case vm.String, vm.Number, *vm.Table, *vm.Function:
	default:
		c.BadArg(3, "string/function/table expected")
	}
	if s.anchored {
		most = min(most, 1)
	}
	out := vm.Buffer{Machine: c.Machine}
	count, copied := 0, 0
	for offset := 0; count < most && s.from(c, offset); offset = s.after() {
		out.Add(s.subject[copied:s.start])
		s.replace(c, &out)
		count, copied = count+1, s.end
	}
	out.Add(s.subject[copied:])
	return c.Return(out.Value(), vm.Number(count))
}

func (s *search) replace(c vm.Call, out *vm.Buffer) {
	var replacement vm.Value
	switch source := c.Arg(3).(type) {
	case *vm.Table:
		replacement = c.Index(source, s.capture(c, 0))
	case *vm.Function:
		replacement = c.Invoke(source, s.captures(c, 1)...)
	default:
		s.expand(c, c.Text(3), out)
		return
	}
	text, ok := vm.ToString(replacement)
	if !vm.Truthy(replacement) {
		text = s.subject[s.start:s.end]
	} else if !ok {
		c.Errorf("invalid replacement value (a %s)", vm.TypeName(replacement))
	}
	out.Add(text)
}

func (s *search) expand(c vm.Call, template string, out *vm.Buffer) {
	for {
		c.Spend(1)
		plain, rest, escaped := strings.Cut(template, "%")
		out.Add(plain)
		switch {
		case !escaped:
			return
		case rest == "":
			out.AddBytes(0) // Lua 5.1 takes the string's terminator for the escaped byte
			return
		case rest[0] == '0':
			out.Add(s.subject[s.start:s.end])
		case '1' <= rest[0] && rest[0] <= '9':
			out.Add(vm.Describe(s.capture(c, int(rest[0]-'1'))))
		default:
			out.AddBytes(rest[0])
		}
		template = rest[1:]
	}
}
