// Package acl holds the users of a server, what each may do, and the log of what was denied.
package acl

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// DefaultName is the user that every connection starts as.
const DefaultName = "default"

// Registry is the users of one server. The zero Registry has the default user, open to all.
type Registry struct {
	defaultUser *User
}

// User is an account.
type User struct {
	Name            string
	Enabled, NoPass bool
	Hashes          []string
}

// Default returns the default user.
func (r *Registry) Default() *User {
	if r.defaultUser == nil {
		r.defaultUser = &User{Name: DefaultName, Enabled: true, NoPass: true}
	}
	return r.defaultUser
}

// Open reports whether clients need not authenticate.
func (r *Registry) Open() bool { return r.Default().NoPass && r.Default().Enabled }

// Find returns a user, or nil.
func (r *Registry) Find(name string) *User {
	if name == DefaultName {
		return r.Default()
	}
	return nil
}

// Accepts reports whether the password opens the account.
func (u *User) Accepts(password string) bool {
	sum := sha256.Sum256([]byte(password))
	return u.Enabled && (u.NoPass || slices.Contains(u.Hashes, hex.EncodeToString(sum[:])))
}
