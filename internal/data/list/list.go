// Package list is Redis's list: a ring buffer, O(1) at both ends and by index.
package list

import (
	"slices"

	"github.com/minired/minired/internal/data"
)

// View is the part of a list that only reads. The zero View is an empty list.
type View struct {
	ring   []string
	head   int
	length int
}

// List is a list that can be changed.
type List struct {
	View
	limits *data.Limits
}

// New returns an empty list.
func New(limits *data.Limits) *List { return &List{limits: limits} }

// Type implements data.Value.
func (*View) Type() data.Type { return data.List }

// Len implements data.Value.
func (v *View) Len() int { return v.length }

// Encoding implements data.Value.
func (*View) Encoding() string { return "listpack" }

// Clone implements data.Value.
func (v *View) Clone(limits *data.Limits) data.Value {
	clone := &List{*v, limits}
	clone.ring = slices.Clone(v.ring)
	return clone
}

// At returns the element at an index below Len.
func (v *View) At(index int) string { return *v.cell(index) }

func (v *View) cell(index int) *string { return &v.ring[(v.head+index)&(len(v.ring)-1)] }

// PushFront adds each element in turn at the front, and returns the new length.
func (l *List) PushFront(elements ...string) int {
	for _, element := range elements {
		if l.length == len(l.ring) {
			l.resize(max(2*l.length, 4))
		}
		l.head--
		l.length++
		*l.cell(0) = element
	}
	return l.length
}

// PopBack removes and returns the last element.
func (l *List) PopBack() string {
	l.length--
	element := l.At(l.length)
	*l.cell(l.length) = ""
	return element
}

func (l *List) resize(capacity int) {
	ring := make([]string, capacity)
	for i := range l.length {
		ring[i] = l.At(i)
	}
	l.ring, l.head = ring, 0
}
