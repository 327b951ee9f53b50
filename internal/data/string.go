package data

import (
	"slices"

	"github.com/minired/minired/internal/num"
)

const maxEmbeddedString = 44

// Text is a string value that was set whole.
type Text string

// Type implements Value.
func (Text) Type() Type { return String }

// Len implements Value.
func (t Text) Len() int { return len(t) }

// Encoding implements Value.
func (t Text) Encoding() string {
	if _, isInt := num.ParseInt(string(t)); isInt {
		return "int"
	}
	if len(t) <= maxEmbeddedString {
		return "embstr"
	}
	return "raw"
}

// Clone implements Value.
func (t Text) Clone(*Limits) Value { return t }

// Buffer is a string value that is edited in place, as by APPEND and SETBIT.
type Buffer struct {
	Bytes []byte
}

// Type implements Value.
func (*Buffer) Type() Type { return String }

// Len implements Value.
func (b *Buffer) Len() int { return len(b.Bytes) }

// Encoding implements Value.
func (*Buffer) Encoding() string { return "raw" }

// Clone implements Value.
func (b *Buffer) Clone(*Limits) Value { return &Buffer{slices.Clone(b.Bytes)} }
