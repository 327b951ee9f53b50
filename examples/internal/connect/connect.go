// Package connect gives the example programs their server.
package connect

import (
	"errors"

	"github.com/redis/go-redis/v9"

	"github.com/minired/minired/server"
)

// URLUsage describes the flag that holds With's url.
const URLUsage = "write to the Redis at this `URL`, such as redis://localhost:6379, and not to a throwaway minired"

// With lends out a client for the Redis at a URL or, if that is empty, for a minired inside the process.
func With(url string, use func(*redis.Client) error) error {
	if url != "" {
		options, err := redis.ParseURL(url)
		if err != nil {
			// The parser's error would repeat the password.
			return errors.New("the URL is not of the form redis://[:password@]host:port[/database]")
		}
		return lend(options, use)
	}
	srv, err := server.Start()
	if err != nil {
		return err
	}
	defer srv.Close()
	return lend(&redis.Options{Dialer: srv.Dial}, use)
}

func lend(options *redis.Options, use func(*redis.Client) error) error {
	rdb := redis.NewClient(options)
	defer rdb.Close()
	return use(rdb)
}
