package registry

import (
	"errors"
	"testing"

	"github.com/minired/minired/conformance"
)

func create(t *testing.T, users Registry, name, token string) User {
	t.Helper()
	user, err := users.Create(t.Context(), name, token)
	if err != nil {
		t.Fatal(err)
	}
	return user
}

// wantFound takes the zero User for nobody.
func wantFound(t *testing.T, users Registry, token string, want User) {
	t.Helper()
	got, err := users.ByToken(t.Context(), token)
	if got != want || (want == User{}) != errors.Is(err, ErrNotFound) {
		t.Errorf("the token %q finds %+v, %v; want %+v", token, got, err, want)
	}
}

func TestCreateAndFind(t *testing.T) {
	conformance.OnBoth(t, func(t *testing.T, server *conformance.Server) {
		for i, guarded := range []bool{false, true} {
			users, token := Registry{server.Client(), guarded}, []string{"xxx", "鍵 \r\n"}[i]
			want := User{int64(i + 1), `"ann"`, token}
			if got := create(t, users, want.Name, token); got != want {
				t.Errorf("created %+v, want %+v", got, want)
			}
			if got, err := users.ByID(t.Context(), want.ID); got != want {
				t.Errorf("the id finds %+v, %v", got, err)
			}
			wantFound(t, users, token, want)
			wantFound(t, users, "unknown", User{})
			if _, err := users.ByID(t.Context(), 99); !errors.Is(err, ErrNotFound) {
				t.Errorf("an unknown id gives %v", err)
			}
			for _, bad := range []string{"", "\xff"} {
				if err := users.Put(t.Context(), User{1, "ann", bad}); !errors.Is(err, ErrBadText) {
					t.Errorf("the token %q gives %v", bad, err)
				}
			}
		}
	})
}

func TestReplacedTokenWorksOnlyUnguarded(t *testing.T) {
	conformance.OnBoth(t, func(t *testing.T, server *conformance.Server) {
		for old, guarded := range map[string]bool{"xxx": false, "yyy": true} {
			users := Registry{server.Client(), guarded}
			user := create(t, users, "ann", old)
			user.Token = "after " + old
			if err := users.Put(t.Context(), user); err != nil {
				t.Fatal(err)
			}
			if wantFound(t, users, user.Token, user); guarded {
				user = User{}
			}
			wantFound(t, users, old, user)
		}
	})
}

func TestTokenStaysWithItsHolder(t *testing.T) {
	conformance.OnBoth(t, func(t *testing.T, server *conformance.Server) {
		users := Registry{server.Client(), true}
		user := create(t, users, "ann", "xxx")
		if _, err := users.Create(t.Context(), "ben", "xxx"); !errors.Is(err, ErrTokenTaken) {
			t.Errorf("a second user with the token gives %v", err)
		}
		user.Name = "anne"
		if err := users.Put(t.Context(), user); err != nil {
			t.Fatal(err)
		}
		wantFound(t, users, "xxx", user)
	})
}
