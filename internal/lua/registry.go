package lua

import (
	"container/list"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxEvalScripts is how many scripts that came by EVAL alone a server keeps, as in Redis.
const maxEvalScripts = 500

// Cache is a server's scripts by digest. The zero value is empty.
type Cache struct {
	bySHA  map[string]cached
	recent list.List // of the digests that may be evicted, the least recently run first
}

type cached struct {
	script *Script
	place  *list.Element // nil if the script is kept for good
}

// Len is the number of scripts.
func (c *Cache) Len() int { return len(c.bySHA) }

// Find returns the script with a digest in either letter case, or nil.
func (c *Cache) Find(sha string) *Script {
	if entry, ok := c.bySHA[sha]; ok {
		return entry.script
	}
	return c.bySHA[strings.ToLower(sha)].script
}

// Use notes that a script is about to run, and reports whether it evicted another.
func (c *Cache) Use(script *Script) (evicted bool) {
	if entry, ok := c.bySHA[script.SHA]; ok {
		if entry.place != nil {
			c.recent.MoveToBack(entry.place)
		}
		return false
	}
	if evicted = c.recent.Len() >= maxEvalScripts; evicted {
		delete(c.bySHA, c.recent.Remove(c.recent.Front()).(string))
	}
	c.put(cached{script, c.recent.PushBack(script.SHA)})
	return evicted
}

// Keep adds a script that is never evicted, unless EVAL brought it first.
func (c *Cache) Keep(script *Script) {
	if c.Find(script.SHA) == nil {
		c.put(cached{script: script})
	}
}

func (c *Cache) put(entry cached) {
	if c.bySHA == nil {
		c.bySHA = map[string]cached{}
	}
	c.bySHA[entry.script.SHA] = entry
}

// Registry is a server's libraries. The zero value is empty.
type Registry struct {
	libraries map[string]*Library
	functions map[string]*Function // by name in lower case
}

// Libraries returns them all, by name.
func (r *Registry) Libraries() []*Library {
	return slices.SortedFunc(maps.Values(r.libraries), func(a, b *Library) int { return strings.Compare(a.Name, b.Name) })
}

// Library returns the library with a name, or nil.
func (r *Registry) Library(name string) *Library { return r.libraries[name] }

// Function returns the function with a name in any letter case, or nil.
func (r *Registry) Function(name string) *Function { return r.functions[strings.ToLower(name)] }

// Counts returns the numbers of libraries and functions.
func (r *Registry) Counts() (libraries, functions int) {
	for _, library := range r.libraries {
		functions += len(library.Functions)
	}
	return len(r.libraries), functions
}

// Clone returns a registry that changes independently.
func (r *Registry) Clone() Registry {
	return Registry{maps.Clone(r.libraries), maps.Clone(r.functions)}
}

// Add adds a loaded library in place of any of the same name, unless another has one of its functions.
func (r *Registry) Add(library *Library) error {
	for _, function := range library.Functions {
		if rival := r.Function(function.Name); rival != nil && rival.library.Name != library.Name {
			return fmt.Errorf("ERR Function %s already exists", function.Name)
		}
	}
	if r.Remove(library.Name); r.libraries == nil {
		*r = Registry{map[string]*Library{}, map[string]*Function{}}
	}
	r.libraries[library.Name] = library
	for _, function := range library.Functions {
		r.functions[strings.ToLower(function.Name)] = function
	}
	return nil
}

// Remove removes a library, and reports whether it was there.
func (r *Registry) Remove(name string) bool {
	library := r.libraries[name]
	if library == nil {
		return false
	}
	for _, function := range library.Functions {
		delete(r.functions, strings.ToLower(function.Name))
	}
	delete(r.libraries, name)
	return true
}
