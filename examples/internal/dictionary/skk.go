// Package dictionary imports SKK dictionaries into Redis, with a key for each entry or packed into few records.
//
// Words and candidates are bytes. Such files are often EUC-JP, so nothing here decodes them.
package dictionary

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Entry is a word and its candidates, the preferred one first.
type Entry struct {
	Word string
	// A block of candidates for one inflection, as in "[る/送/贈/]", counts as one.
	Candidates []string
}

// String is the entry's line, without its break.
func (e Entry) String() string { return e.Word + " /" + strings.Join(e.Candidates, "/") + "/" }

// Parse reads a file of lines such as "word /candidate/candidate/". A line that starts with ";" is a comment.
func Parse(file string) ([]Entry, error) {
	if strings.Contains(file, "\x00") {
		return nil, errors.New("the file holds a NUL byte: save it as EUC-JP or UTF-8, not UTF-16")
	}
	return parseLines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(file, "\ufeff")))
}

func parseLines(text string) ([]Entry, error) {
	var entries []Entry
	for i, line := range strings.Split(text, "\n") {
		if line = strings.Trim(line, " \t"); line == "" || line[0] == ';' {
			continue
		}
		word, rest := line, ""
		if at := strings.IndexAny(line, " \t"); at >= 0 {
			word, rest = line[:at], strings.TrimLeft(line[at:], " \t")
		}
		candidates := splitCandidates(rest)
		if len(candidates) == 0 || rest[0] != '/' {
			return nil, fmt.Errorf(`line %d: want "word /candidate/", or a comment after ";"`, i+1)
		}
		entries = append(entries, Entry{word, candidates})
	}
	return entries, nil
}

func splitCandidates(text string) []string {
	var candidates []string
	parts := splitAtSlashes(text)
	for len(parts) > 0 {
		size := 1
		if len(parts[0]) > 1 && parts[0][0] == '[' && !strings.Contains(parts[0], "]") {
			size = max(slices.Index(parts, "]")+1, 1)
		}
		candidates, parts = append(candidates, strings.Join(parts[:size], "/")), parts[size:]
	}
	return candidates
}

func splitAtSlashes(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '/' })
}

// merge appends the candidates that are new, and reports whether any was.
func (e *Entry) merge(candidates []string) (changed bool) {
	for _, candidate := range candidates {
		// Two blocks for one inflection become one.
		head, inner, isBlock := strings.Cut(candidate, "/")
		at := slices.IndexFunc(e.Candidates, func(known string) bool {
			return known == candidate || isBlock && strings.HasPrefix(known, head+"/")
		})
		switch {
		case at < 0:
			e.Candidates, changed = append(e.Candidates, candidate), true
		case isBlock:
			block := Entry{Candidates: splitAtSlashes(strings.TrimSuffix(e.Candidates[at], "]"))}
			if block.merge(splitAtSlashes(strings.TrimSuffix(inner, "]"))) {
				e.Candidates[at], changed = strings.Join(block.Candidates, "/")+"/]", true
			}
		}
	}
	return changed
}
