package stdlib

import "github.com/minired/minired/internal/lua/vm"

var tableLibrary = vm.Library{
	"concat":   concat,
	"foreach":  forEach,
	"foreachi": forEachIndex,
	"getn":     func(c vm.Call) int { return c.Return(vm.Number(c.Table(1).Len())) },
	"insert":   insert,
	"maxn":     maxIndex,
	"remove":   remove,
	"setn":     func(c vm.Call) int { c.Table(1); c.Errorf("'setn' is obsolete"); return 0 },
	"sort":     sortTable,
}

func concat(c vm.Call) int {
	separator, table := c.OptText(2, ""), c.Table(1)
	out := vm.Buffer{Machine: c.Machine}
	for i, last := c.OptInt(3, 1), c.OptInt(4, table.Len()); i <= last; i++ {
		text, ok := vm.ToString(table.At(i))
		if !ok {
			c.Errorf("invalid value (%s) at index %d in table for 'concat'", vm.TypeName(table.At(i)), i)
		}
		c.Spend(1)
		if out.Add(text); i < last {
			out.Add(separator)
		}
	}
	return c.Return(out.Value())
}

func forEach(c vm.Call) int {
	table, visit := c.Table(1), c.Function(2)
	for key, value := range table.All() {
		if result := c.Invoke(visit, key, value); result != vm.Nil {
			return c.Return(result)
		}
	}
	return 0
}

func forEachIndex(c vm.Call) int {
	table, visit := c.Table(1), c.Function(2)
	for i := range table.Len() {
		if result := c.Invoke(visit, vm.Number(i+1), table.At(i+1)); result != vm.Nil {
			return c.Return(result)
		}
	}
	return 0
}

func insert(c vm.Call) int {
	table := c.Table(1)
	end := table.Len() + 1
	at := end
	if c.Len() == 3 {
		at = c.Int(2)
	} else if c.Len() != 2 {
		c.Errorf("wrong number of arguments to 'insert'")
	}
	c.CheckWritable(table)
	c.Reserve(vm.SlotBytes)
	for i := end; i > at; i-- {
		c.Spend(1)
		table.SetAt(i, table.At(i-1))
	}
	table.SetAt(at, c.Arg(c.Len()))
	return 0
}

func remove(c vm.Call) int {
	table := c.Table(1)
	last := table.Len()
	at := c.OptInt(2, last)
	if at < 1 || at > last {
		return 0
	}
	c.CheckWritable(table)
	c.Spend(last - at)
	removed := table.At(at)
	for ; at < last; at++ {
		table.SetAt(at, table.At(at+1))
	}
	table.SetAt(last, vm.Nil)
	return c.Return(removed)
}

func maxIndex(c vm.Call) int {
	var highest vm.Number
	c.Spend(c.Table(1).Count())
	for key := range c.Table(1).All() {
		if n, ok := key.(vm.Number); ok && n > highest {
			highest = n
		}
	}
	return c.Return(highest)
}
