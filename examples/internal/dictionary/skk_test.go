package dictionary

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sampleFile = ";; okuri-ari entries.\nおくr /送/贈/[る/送/贈/]/\n;; okuri-nasi entries.\nかん /缶/感;feeling, sense/\nかっこ /[/]/\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []Entry{{"おくr", []string{"送", "贈", "[る/送/贈/]"}}, {"かん", []string{"缶", "感;feeling, sense"}}, {"かっこ", []string{"[", "]"}}}
	for name, file := range map[string]string{
		"clean":          sampleFile,
		"CRLF":           strings.ReplaceAll(sampleFile, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(sampleFile, "\n", "\r"),
		"BOM":            "\ufeff" + sampleFile,
		"blanks":         strings.ReplaceAll(sampleFile, "\n", " \n\n\t"),
		"tabs":           strings.ReplaceAll(sampleFile, " /", "\t/"),
		"no last break":  strings.TrimSuffix(sampleFile, "\n"),
		"no final slash": strings.ReplaceAll(sampleFile, "/\n", "\n"),
	} {
		got, err := Parse(file)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"My dictionary\n" + sampleFile: "line 1:",
		"a /b/\r\n\r\nword\r\n":        "line 3:",
		"a //":                         "line 1:",
		"two words /b/":                "line 1:",
		"\xff\xfea\x00 \x00":           "UTF-16",
	} {
		if _, err := Parse(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}

func FuzzEntriesSurviveStorage(f *testing.F) {
	f.Add(sampleFile)
	f.Add("\xa4\xab\xa4\xf3 /\xb4\xcc/\n")
	f.Fuzz(func(t *testing.T, file string) {
		entries, _ := Parse(file)
		for _, entry := range entries {
			again, err := parseLines(entry.String())
			if diff := cmp.Diff([]Entry{entry}, again); err != nil || diff != "" {
				t.Errorf("%v\n%s", err, diff)
			}
		}
	})
}
