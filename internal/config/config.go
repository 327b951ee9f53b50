// Package config holds the settings that CONFIG and redis-server's flags change.
package config

import "github.com/minired/minired/internal/data"

// RedisVersion is the version of Redis that minired answers like.
const RedisVersion = "8.8.0"

// Config is one server's settings.
type Config struct {
	data.Limits

	Databases              int64
	ProtoMaxBulkLen        int64
	ClientQueryBufferLimit int64
	BusyReplyThreshold     int64  // milliseconds
	NotifyKeyspaceEvents   string // as CONFIG GET prints it
	ClusterEnabled         bool
	// Hard limits on the bytes waiting for a client to read them; 0 is no limit.
	NormalOutputLimit, PubSubOutputLimit int64
}

// Default returns the settings of a Redis started without a configuration file.
func Default() Config {
	return Config{
		Limits:                 data.DefaultLimits(),
		Databases:              16,
		ProtoMaxBulkLen:        512 << 20,
		ClientQueryBufferLimit: 1 << 30,
		BusyReplyThreshold:     5000,
		PubSubOutputLimit:      32 << 20,
	}
}
