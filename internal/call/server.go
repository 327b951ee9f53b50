package call

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/minired/minired/internal/acl"
	"github.com/minired/minired/internal/clock"
	"github.com/minired/minired/internal/config"
	"github.com/minired/minired/internal/fault"
	"github.com/minired/minired/internal/keyspace"
	"github.com/minired/minired/internal/pubsub"
	"github.com/minired/minired/internal/tracking"
)

// Server is the state that all clients share. Only the holder of the engine's lock touches it.
// Its parts are ready when zero or made on first use, because a fixture must start in microseconds.
type Server struct {
	Engine   Engine
	Commands *Table
	Config   config.Config
	Keyspace *keyspace.Keyspace
	Clients  map[int64]*Client // by ID; sort before showing
	PubSub   pubsub.Hub
	Tracking tracking.Table
	Scripts  Scripts
	Faults   fault.Plan
	Rand     *rand.Rand
	ACL      acl.Registry

	Clock   clock.Clock
	Now     int64 // the clock's reading for this command, in Unix microseconds
	Started int64 // in Unix microseconds

	// Current is the client whose command is running, or nil when the clock acts.
	Current *Client
}

// Leave ends what a client has going on the server, as RESET and disconnecting do.
func (s *Server) Leave(client *Client) {
	client.EndTransaction()
	s.PubSub.Leave(&client.Subscriber)
}

// ClientsInOrder returns the clients, the oldest first.
func (s *Server) ClientsInOrder() []*Client {
	return slices.SortedFunc(maps.Values(s.Clients), func(a, b *Client) int { return cmp.Compare(a.ID, b.ID) })
}

// SignOut makes a client the default user, as it is on connecting.
func (s *Server) SignOut(client *Client) {
	if client.User, client.Authenticated = s.ACL.Default(), s.ACL.Open(); client.Internal {
		client.User = nil
	}
}

// NeedsAuth reports whether a client must authenticate before anything else.
func (s *Server) NeedsAuth(client *Client) bool {
	return !client.Authenticated && !client.Internal && !s.ACL.Open()
}
