package stdlib

import "github.com/minired/minired/internal/lua/vm"

// sorter is Sedgewick's median-of-three quicksort. The sort is not stable, so only this
// algorithm leaves equal elements in the order that Redis does.
type sorter struct {
	call  vm.Call
	table *vm.Table
	order *vm.Function // nil for <
}

func sortTable(c vm.Call) int {
	s := sorter{call: c, table: c.Table(1)}
	if c.Arg(2) != vm.Nil {
		s.order = c.Function(2)
	}
	s.sort(1, s.table.Len())
	return 0
}

func (s sorter) less(a, b vm.Value) bool {
	if s.order != nil {
		return vm.Truthy(s.call.Invoke(s.order, a, b))
	}
	s.call.Spend(1)
	return s.call.Less(a, b)
}

func (s sorter) swap(i, j int) {
	s.call.CheckWritable(s.table)
	a, b := s.table.At(i), s.table.At(j)
	s.table.SetAt(i, b)
	s.table.SetAt(j, a)
}

// arrange puts two elements in order, and reports whether they had to move.
func (s sorter) arrange(i, j int) bool {
	reversed := s.less(s.table.At(j), s.table.At(i))
	if reversed {
		s.swap(i, j)
	}
	return reversed
}

func (s sorter) sort(low, high int) {
	for low < high {
		middle := (low + high) / 2
		s.arrange(low, high)
		if middle > low && !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low < 3 {
			return
		}
		// Recursing into the smaller side keeps the depth logarithmic.
		if split := s.partition(low, middle, high); split-low < high-split {
			s.sort(low, split-1)
			low = split + 1
		} else {
			s.sort(split+1, high)
			high = split - 1
		}
	}
}

func (s sorter) partition(low, middle, high int) int {
	pivot := s.table.At(middle)
	s.swap(middle, high-1)
	for up, down := low+1, high-2; ; up, down = up+1, down-1 {
		for ; s.less(s.table.At(up), pivot); up++ {
			s.require(up <= high)
		}
		for ; s.less(pivot, s.table.At(down)); down-- {
			s.require(down >= low)
		}
		if down < up {
			s.swap(high-1, up)
			return up
		}
		s.swap(up, down)
	}
}

func (s sorter) require(inRange bool) {
	if !inRange {
		s.call.Errorf("invalid order function for sorting")
	}
}
