// Command dictionary imports SKK dictionaries, first with a key for each entry and then packed, and counts the writes.
//
//	go run ./examples/dictionary [-url URL] [-owner NAME] examples/dictionary/testdata/sample.skk
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/redis/go-redis/v9"

	"github.com/minired/minired/examples/internal/connect"
	"github.com/minired/minired/examples/internal/dictionary"
)

func main() {
	log.SetFlags(0)
	url := flag.String("url", "", connect.URLUsage)
	owner := flag.String("owner", "example", "the `NAME` of the dictionary's owner")
	flag.Parse()
	if err := run(context.Background(), *url, *owner, flag.Args()...); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, url, owner string, files ...string) error {
	if len(files) == 0 {
		return errors.New("usage: dictionary [-url URL] [-owner NAME] FILE [FILE]")
	}
	return connect.With(url, func(rdb *redis.Client) error {
		for _, file := range files {
			if err := importFile(ctx, rdb, owner, file); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
		return nil
	})
}

func importFile(ctx context.Context, rdb *redis.Client, owner, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	entries, err := dictionary.Parse(string(data))
	if err != nil {
		return err
	}
	perKey, err := dictionary.PerKey{Client: rdb, Owner: owner}.Import(ctx, entries)
	if err != nil {
		return err
	}
	packed, err := dictionary.Packed{Client: rdb, Owner: owner, Guarded: true}.Import(ctx, entries)
	if err != nil {
		return err
	}
	fmt.Printf("entries: %d, writes with a key for each: %d, writes packed: %d\n", len(entries), perKey, packed)
	return nil
}
