// Package tracking remembers which clients cache which keys, for CLIENT TRACKING.
package tracking

// State is one client's tracking mode.
type State struct {
	On, Broadcast, BrokenRedirect bool
	Redirect                      int64
}

// Table is who must hear of changes to which keys.
type Table struct{}
