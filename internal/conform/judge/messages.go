package judge

import (
	"slices"
	"strings"

	"github.com/minired/minired/internal/resp"
)

// SameMessages compares what a listening client was sent because of one command.
func SameMessages(args []string, want, got []resp.Value) bool {
	leavesAll := len(args) == 1 && strings.HasSuffix(strings.ToUpper(args[0]), "UNSUBSCRIBE")
	return slices.EqualFunc(inFixedOrder(want, leavesAll), inFixedOrder(got, leavesAll), Equal)
}

// inFixedOrder sorts what Redis takes from a hash table: the patterns that match one message,
// and the channels that a client leaves all at once.
func inFixedOrder(messages []resp.Value, leavesAll bool) []resp.Value {
	messages = slices.Clone(messages)
	for start, end := 0, 0; start < len(messages); start = end {
		for end = start + 1; end < len(messages) && samePublication(messages[start], messages[end]); {
			end++
		}
		slices.SortFunc(messages[start:end], order)
	}
	if !leavesAll || slices.ContainsFunc(messages, func(m resp.Value) bool { return len(m.Items) != 3 }) {
		return messages
	}
	byChannel := slices.SortedFunc(slices.Values(messages), order)
	for i, message := range messages {
		messages[i].Items = []resp.Value{message.Items[0], byChannel[i].Items[1], message.Items[2]}
	}
	return messages
}

func samePublication(a, b resp.Value) bool {
	return len(a.Items) == 4 && len(b.Items) == 4 && slices.EqualFunc(a.Items[2:], b.Items[2:], Equal)
}
