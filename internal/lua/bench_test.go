package lua_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/redcon"

	"github.com/minired/minired/engine"
)

const unlock = `if redis.call('get', KEYS[1]) == ARGV[1] then return redis.call('del', KEYS[1]) else return 0 end`

// lastReply is a peer that keeps only the latest bytes sent to it.
type lastReply struct{ data []byte }

func (p *lastReply) Send(data []byte) { p.data = append(p.data[:0], data...) }
func (p *lastReply) Unread() int      { return 0 }
func (p *lastReply) Alive() bool      { return true }
func (p *lastReply) Close()           {}

func request(args ...string) []byte {
	frame := redcon.AppendArray(nil, len(args))
	for _, arg := range args {
		frame = redcon.AppendBulkString(frame, arg)
	}
	return frame
}

// BenchmarkEvalSHA measures a cached script from the bytes of its request to those of its reply.
func BenchmarkEvalSHA(b *testing.B) {
	for _, bench := range []struct{ name, script, want string }{
		{"empty", "return 0", ":0\r\n"},
		{"unlock", unlock, ":0\r\n"},
		{"arithmetic", "local n=0 for i=1,1000 do n=(n+i*i)%1009 end return n", ":805\r\n"},
		{"tables", "local t={} for i=1,100 do t[#t+1]={id=i,name='job'..i} end return #cjson.decode(cjson.encode(t))", ":100\r\n"},
		{"caught", "return select('#',pcall(error,'x'))", ":2\r\n"},
	} {
		b.Run(bench.name, func(b *testing.B) {
			e, peer := newEngine(b), &lastReply{}
			do(e, "SET", "lock", "holder's token")
			call := request("EVALSHA", do(e, "SCRIPT", "LOAD", bench.script).Text, "1", "lock", "another token")
			conn := e.Connect(peer, "", "")
			b.ReportAllocs()
			for b.Loop() {
				conn.Write(call)
			}
			if string(peer.data) != bench.want {
				b.Fatalf("got %q, want %q", peer.data, bench.want)
			}
		})
	}
}

// BenchmarkFirstScript measures a new engine's first command, with and without Lua.
func BenchmarkFirstScript(b *testing.B) {
	const library = "#!lua name=lock\nredis.register_function('unlock', function(KEYS, ARGV) " + unlock + " end)"
	for _, bench := range []struct {
		name    string
		command func(i int) []string
	}{
		{"none", func(int) []string { return []string{"PING"} }},
		{"seen", func(int) []string { return []string{"EVAL", unlock, "1", "lock", "token"} }},
		{"unseen", func(i int) []string { return []string{"EVAL", fmt.Sprint(unlock, " -- ", i), "1", "lock", "token"} }},
		{"library", func(int) []string { return []string{"FUNCTION", "LOAD", library} }},
	} {
		b.Run(bench.name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				e := engine.New(engine.Options{})
				if reply := do(e, bench.command(i)...); isError(reply) {
					b.Fatal(reply.Text)
				}
				e.Close()
			}
		})
	}
}
