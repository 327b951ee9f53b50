package registry

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/minired/minired/verify"
)

type action func(context.Context, Registry) error

// verifyBothForms wants the article's form to fail in the given words, and the guarded one to hold.
func verifyBothForms(t *testing.T, flaw string, build func(using func(action) verify.Func) verify.Scenario) {
	for name, guarded := range map[string]bool{"published": false, "guarded": true} {
		t.Run(name, func(t *testing.T) {
			scenario := build(func(act action) verify.Func {
				return func(ctx context.Context, dial verify.Dialer) error {
					rdb := redis.NewClient(&redis.Options{Dialer: dial, MinRetryBackoff: -1})
					defer rdb.Close()
					return act(ctx, Registry{rdb, guarded})
				}
			})
			if scenario.Isolated = true; !guarded {
				scenario.Want = verify.Violated
			}
			if result := verify.Run(t, scenario); !guarded && !strings.Contains(result.Report, flaw) {
				t.Errorf("the report lacks %q", flaw)
			}
		})
	}
}

func put(id int64, token string) action {
	return func(ctx context.Context, users Registry) error {
		if err := users.Put(ctx, User{id, "ann", token}); !errors.Is(err, ErrTokenTaken) {
			return err
		}
		return nil
	}
}

// tokensAgree checks that a token finds a user exactly if it is that user's present one.
func tokensAgree(ctx context.Context, users Registry) error {
	for id := int64(1); id <= 2; id++ {
		user, err := users.ByID(ctx, id)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if found, _ := users.ByToken(ctx, user.Token); err != nil || found != user {
			return errors.Join(err, fmt.Errorf("user %d is not found by their token", id))
		}
	}
	for _, token := range []string{"xxx", "yyy", "zzz"} {
		if user, err := users.ByToken(ctx, token); err == nil && user.Token != token {
			return fmt.Errorf("the old token %s still finds the user", token)
		}
	}
	return nil
}

func TestTwoDevicesChangeTheToken(t *testing.T) {
	verifyBothForms(t, "the old token xxx still finds the user", func(using func(action) verify.Func) verify.Scenario {
		return verify.Scenario{
			Setup:   using(put(1, "xxx")),
			Actors:  map[string]verify.Func{"phone": using(put(1, "yyy")), "laptop": using(put(1, "zzz"))},
			Finally: using(tokensAgree),
		}
	})
}

func TestCrashWhileCreating(t *testing.T) {
	create := func(ctx context.Context, users Registry) error {
		_, err := users.Create(ctx, "ann", "xxx")
		return err
	}
	verifyBothForms(t, "user 1 is not found by their token", func(using func(action) verify.Func) verify.Scenario {
		return verify.Scenario{Actors: map[string]verify.Func{"app": using(create)}, Crash: []string{"app"}, Finally: using(tokensAgree)}
	})
}

func TestTwoUsersWantOneToken(t *testing.T) {
	verifyBothForms(t, "is not found by their token", func(using func(action) verify.Func) verify.Scenario {
		return verify.Scenario{
			Actors:  map[string]verify.Func{"first": using(put(1, "xxx")), "second": using(put(2, "xxx"))},
			Finally: using(tokensAgree),
		}
	})
}
