package pattern

import (
	"errors"
	"strings"
)

type byteSet [4]uint64

func (s *byteSet) has(char byte) bool { return s[char/64]&(1<<(char%64)) != 0 }

func (s byteSet) union(other byteSet) byteSet {
	return byteSet{s[0] | other[0], s[1] | other[1], s[2] | other[2], s[3] | other[3]}
}

func (s byteSet) complement() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func span(low, high byte) (set byteSet) {
	for char := int(low); char <= int(high); char++ {
		set[char/64] |= 1 << (char % 64)
	}
	return set
}

// escapes holds what each byte means after a %.
var escapes = func() (sets [256]byteSet) {
	for char := range sets {
		sets[char] = span(byte(char), byte(char))
	}
	for class, bounds := range map[byte]string{
		'a': "azAZ", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'l': "az", 'p': "!/:@[`{~",
		's': "\t\r  ", 'u': "AZ", 'w': "azAZ09", 'x': "afAF09", 'z': "\x00\x00",
	} {
		var set byteSet
		for ; bounds != ""; bounds = bounds[2:] {
			set = set.union(span(bounds[0], bounds[1]))
		}
		sets[class], sets[class-'a'+'A'] = set, set.complement()
	}
	return sets
}()

// parseSet reads a byte, a dot, a class or a bracketed set.
func parseSet(source string) (set byteSet, rest string, err error) {
	switch source[0] {
	case '.':
		return set.complement(), source[1:], nil
	case '%':
		if len(source) == 1 {
			return set, "", errors.New("malformed pattern (ends with '%')")
		}
		return escapes[source[1]], source[2:], nil
	case '[':
		inside, negated := strings.CutPrefix(source[1:], "^")
		for end := 0; end < len(inside); end++ {
			if inside[end] == '%' {
				end++
			} else if inside[end] == ']' && end > 0 {
				if set = members(inside[:end+1]); negated {
					set = set.complement()
				}
				return set, inside[end+1:], nil
			}
		}
		return set, "", errors.New("malformed pattern (missing ']')")
	}
	return span(source[0], source[0]), source[1:], nil
}

// members reads the inside of a set, with its closing bracket.
func members(inside string) (set byteSet) {
	for len(inside) > 1 {
		switch {
		case inside[0] == '%':
			set, inside = set.union(escapes[inside[1]]), inside[2:]
		case len(inside) > 3 && inside[1] == '-':
			set, inside = set.union(span(inside[0], inside[2])), inside[3:]
		default:
			set, inside = set.union(span(inside[0], inside[0])), inside[1:]
		}
	}
	return set
}
