package resp

import "unsafe"

// Skim fills keys with the first arguments of the requests that wait, as far as they go, and returns that part.
// It is a quick guess that checks nothing. The strings are valid until the next call of Add.
func (r *Requests) Skim(keys []string) []string {
	if r.checked > 0 {
		return nil // a long request that arrives in pieces must not be walked for each
	}
	data, at := r.data, r.start
	for i := range keys {
		keys[i] = ""
		var count, length int
		count, at = skimHeader(data, at)
		for arg := 0; arg < count && at < len(data); arg++ {
			if length, at = skimHeader(data, at); arg == 1 && at+length < len(data) {
				keys[i] = unsafe.String(&data[at], length)
			}
			at += length + len("\r\n")
		}
		if count == 0 || at > len(data) {
			return keys[:i]
		}
	}
	return keys
}

// skimHeader reads the number of a line such as "$5", and returns where the next line starts.
func skimHeader(data []byte, at int) (number, next int) {
	const mostDigits = 6
	end := min(at+1+mostDigits, len(data))
	for at++; at < end && data[at]-'0' <= 9; at++ {
		number = number*10 + int(data[at]-'0')
	}
	return number, at + len("\r\n")
}
