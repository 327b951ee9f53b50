// Command registry creates a user, replaces their token, and shows whom each token then finds.
//
//	go run ./examples/registry [-guarded] [-url URL]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"

	"github.com/redis/go-redis/v9"

	"github.com/minired/minired/examples/internal/connect"
	"github.com/minired/minired/examples/internal/registry"
)

func main() {
	log.SetFlags(0)
	url := flag.String("url", "", connect.URLUsage)
	guarded := flag.Bool("guarded", false, "use the repaired pattern")
	flag.Parse()
	if err := run(context.Background(), *url, *guarded); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, url string, guarded bool) error {
	return connect.With(url, func(rdb *redis.Client) error {
		return replaceToken(ctx, registry.Registry{Client: rdb, Guarded: guarded})
	})
}

func replaceToken(ctx context.Context, users registry.Registry) error {
	user, err := users.Create(ctx, "ann", "first token")
	if err != nil {
		return err
	}
	fmt.Printf("created %+v\n", user)
	old := user.Token
	user.Token = fmt.Sprint("new token of user ", user.ID)
	if err := users.Put(ctx, user); err != nil {
		return err
	}
	for _, token := range []string{user.Token, old} {
		switch found, err := users.ByToken(ctx, token); {
		case errors.Is(err, registry.ErrNotFound):
			fmt.Printf("%q finds nobody\n", token)
		case err != nil:
			return err
		default:
			fmt.Printf("%q finds %s\n", token, found.Name)
		}
	}
	return nil
}
