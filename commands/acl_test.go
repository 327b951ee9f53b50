package commands_test

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRandomRulesAgreeWithRedis(t *testing.T) {
	both := bothServers(t)
	rules := strings.Fields(`on off nopass resetpass >p <p reset allkeys resetkeys ~a* ~b %R~* %W~b %r~c %W~a* ~* allchannels
		resetchannels &a* &b +@all -@all allcommands +@read -@read +@write -@write +@fast -@slow +@slow +@pubsub -@dangerous +@admin
		+@connection +get -get +SET -set +lmove +config -config +config|get -config|set +client|id +select|1 -select +nosuch
		(+get (+@all (~a* (&b ~b) +@write) %R~c) &*) () clearselectors`)
	calls := []string{
		"get a", "get c", "set a 1", "set b 1 GET", "lmove a b LEFT LEFT", "lmove b c LEFT LEFT", "exists c", "mset a 1 b 2 c 3",
		"publish a m", "spublish c m", "subscribe a b c", "psubscribe a*", "psubscribe ab*", "unsubscribe c", "config get x",
		"config set x y", "client id", "select 0", "select 1", "auth x", "ping", "command", "command count",
	}
	random := rand.New(rand.NewPCG(1, 2))
	compare := func(args ...string) {
		redis, minired := both(args...)
		sameReplies(t, args, redis, minired)
	}
	for round := 0; round < 600 && !t.Failed(); round++ {
		args := []string{"ACL", "SETUSER", "u"}
		for range random.IntN(5) {
			args = append(args, rules[random.IntN(len(rules))])
		}
		compare(args...)
		compare("ACL", "LIST")
		compare("ACL", "GETUSER", "u")
		for range 6 {
			compare(strings.Fields("ACL DRYRUN u " + calls[random.IntN(len(calls))])...)
		}
	}
}

func TestDenialsAreLogged(t *testing.T) {
	e := frozenEngine(t)
	root, user := connectDirectly(t, e), connectDirectly(t, e)
	root.expect("ACL SETUSER u on >p +get +multi ~a", "+OK")
	user.expect("AUTH u wrong", "-WRONGPASS")
	user.expect("AUTH u p", "+OK")
	user.expect("GET secret", "-NOPERM")
	user.expect("GET secret", "-NOPERM")
	user.expect("MULTI", "+OK")
	user.expect("DEL a", "-NOPERM")
	root.expect("ACL LOG",
		"$count :1 $reason $command $context $multi $object $del $username $u",
		"$count :2 $reason $key $context $toplevel $object $secret $username $u",
		"$count :1 $reason $auth $context $toplevel $object $AUTH $username $u")
	root.expect("INFO", "denied_auth:1\r", "denied_cmd:1\r", "denied_key:2\r", "errorstat_NOPERM:count=3\r")
}
