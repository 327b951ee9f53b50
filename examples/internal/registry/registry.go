// Package registry keeps users under ids from a counter, with a key that leads from each token to its id.
package registry

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/redis/go-redis/v9"
)

// The errors of a Registry, apart from those of its client.
var (
	ErrNotFound   = errors.New("no such user")
	ErrTokenTaken = errors.New("the token is another user's")
	ErrBadText    = errors.New("a name and a token must be UTF-8, and a token must not be empty")
)

// User is stored as JSON.
type User struct {
	ID    int64  `json:"uid"`
	Name  string `json:"name"`
	Token string `json:"auth"`
}

// Registry is the users on one server.
type Registry struct {
	Client *redis.Client
	// Guarded repairs the pattern. Without it a replaced token still finds its user,
	// and a crash can leave a user whom no token finds.
	Guarded bool
}

func userKey(id int64) string { return "user:" + strconv.FormatInt(id, 10) }

func tokenKey(token string) string { return "index:user:auth:" + token }

// Create stores a user under the next id.
func (r Registry) Create(ctx context.Context, name, token string) (User, error) {
	id, err := r.Client.Incr(ctx, "global:next_uid").Result()
	if err != nil {
		return User{}, err
	}
	user := User{id, name, token}
	return user, r.Put(ctx, user)
}

// Put stores a user, and makes their token find them.
func (r Registry) Put(ctx context.Context, user User) error {
	// JSON would alter other bytes, and the stored token would no longer name its key.
	if user.Token == "" || !utf8.ValidString(user.Name) || !utf8.ValidString(user.Token) {
		return ErrBadText
	}
	if !r.Guarded {
		return write(ctx, r.Client, user)
	}
	for {
		err := r.Client.Watch(ctx, func(tx *redis.Tx) error { return replace(ctx, tx, user) }, userKey(user.ID), tokenKey(user.Token))
		if !errors.Is(err, redis.TxFailedErr) {
			return err
		}
	}
}

func write(ctx context.Context, to redis.Cmdable, user User) error {
	encoded, err := json.Marshal(user)
	if err != nil {
		return err
	}
	if err := to.Set(ctx, userKey(user.ID), encoded, 0).Err(); err != nil {
		return err
	}
	return to.Set(ctx, tokenKey(user.Token), user.ID, 0).Err()
}

func replace(ctx context.Context, tx *redis.Tx, user User) error {
	switch holder, err := holderOf(ctx, tx, user.Token); {
	case err == nil && holder != user.ID:
		return ErrTokenTaken
	case err != nil && !errors.Is(err, ErrNotFound):
		return err
	}
	old, err := read(ctx, tx, user.ID)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	_, err = tx.TxPipelined(ctx, func(queue redis.Pipeliner) error {
		if old.Token != "" {
			queue.Del(ctx, tokenKey(old.Token))
		}
		return write(ctx, queue, user)
	})
	return err
}

// ByID finds a user by their id.
func (r Registry) ByID(ctx context.Context, id int64) (User, error) { return read(ctx, r.Client, id) }

// ByToken finds a user by their token.
func (r Registry) ByToken(ctx context.Context, token string) (User, error) {
	id, err := holderOf(ctx, r.Client, token)
	if err != nil {
		return User{}, err
	}
	return r.ByID(ctx, id)
}

func holderOf(ctx context.Context, from redis.Cmdable, token string) (int64, error) {
	id, err := from.Get(ctx, tokenKey(token)).Int64()
	if errors.Is(err, redis.Nil) {
		return 0, ErrNotFound
	}
	return id, err
}

func read(ctx context.Context, from redis.Cmdable, id int64) (user User, err error) {
	encoded, err := from.Get(ctx, userKey(id)).Bytes()
	if errors.Is(err, redis.Nil) {
		return user, ErrNotFound
	}
	if err == nil {
		err = json.Unmarshal(encoded, &user)
	}
	return user, err
}
