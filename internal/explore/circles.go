package explore

import (
	"cmp"
	"slices"
	"strings"
)

// These are the Where of a violation that no check has to state.
const (
	Deadlock = "deadlock" // every actor that has not ended waits for ever
	Livelock = "livelock" // actors keep sending commands, and none can ever end
)

type edge struct{ from, to int32 }

// escapeCircles looks for states from which actors can only poll. Where a deadline is pending it
// queues the wait for it, since polling takes time. Otherwise that is a livelock.
func (s *search) escapeCircles() error {
	if !s.merged {
		return nil
	}
	for _, circle := range closedCircles(len(s.nodes), s.edges) {
		if s.nodes[circle[0]].settled {
			continue
		}
		queued := s.pending
		for _, at := range circle {
			if s.nodes[at].hasTimeout {
				s.nodes[at].hasTimeout = false
				s.queue(branch{from: at, move: Move{Kind: Outwait}}, 0)
			}
		}
		if s.pending == queued {
			if err := s.subject.Play(func(run Run) error { return s.livelock(run, slices.Min(circle)) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// livelock blames the schedule only if the actors that poll do end in some other one.
func (s *search) livelock(run Run, at int32) error {
	if err := s.reach(run, at); err != nil {
		return err
	}
	var pollers []string
	for _, move := range run.Moves() {
		if move.Kind != Send {
			continue
		}
		name := s.subject.Actors()[move.Actor]
		if !s.everEnded[move.Actor] {
			s.leaveGap(name + " is endless: it sends the same commands for ever, beyond any limit of steps")
			return nil
		}
		pollers = append(pollers, name)
	}
	if pollers == nil {
		return nil
	}
	return &Violation{Livelock, strings.Join(pollers, " and ") + " will send the same commands for ever"}
}

// closedCircles returns the strongly connected components that no edge leaves, by Kosaraju's method.
func closedCircles(nodes int, edges []edge) [][]int32 {
	reversed := make([]edge, len(edges))
	for i, e := range edges {
		reversed[i] = edge{e.to, e.from}
	}
	var order []int32
	forward := newWalker(nodes, edges)
	for at := range int32(nodes) {
		order = forward.walk(at, order)
	}

	component := make([]int32, nodes)
	backward := newWalker(nodes, reversed)
	var members []int32
	for _, leader := range slices.Backward(order) {
		members = backward.walk(leader, members[:0])
		for _, at := range members {
			component[at] = leader
		}
	}

	open := make([]bool, nodes)
	for _, e := range edges {
		open[component[e.from]] = open[component[e.from]] || component[e.from] != component[e.to]
	}
	var circles [][]int32
	index := map[int32]int{}
	for at, leader := range component {
		if open[leader] {
			continue
		}
		if _, listed := index[leader]; !listed {
			index[leader], circles = len(circles), append(circles, nil)
		}
		circles[index[leader]] = append(circles[index[leader]], int32(at))
	}
	return circles
}

// walker does depth-first walks that never visit a node twice.
type walker struct {
	edges   []edge  // sorted by origin
	next    []int32 // each node's first edge not yet followed
	visited []bool
}

func newWalker(nodes int, edges []edge) *walker {
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.from, b.from) })
	w := &walker{edges, make([]int32, nodes), make([]bool, nodes)}
	for i, e := range slices.Backward(edges) {
		w.next[e.from] = int32(i)
	}
	return w
}

// walk appends the nodes that it finds, each after all that can be reached from it.
func (w *walker) walk(start int32, found []int32) []int32 {
	if w.visited[start] {
		return found
	}
	w.visited[start] = true
	for stack := []int32{start}; len(stack) > 0; {
		at := stack[len(stack)-1]
		i := w.next[at]
		if int(i) == len(w.edges) || w.edges[i].from != at {
			stack, found = stack[:len(stack)-1], append(found, at)
			continue
		}
		w.next[at]++
		if to := w.edges[i].to; !w.visited[to] {
			w.visited[to], stack = true, append(stack, to)
		}
	}
	return found
}
