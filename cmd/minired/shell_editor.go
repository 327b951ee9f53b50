package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/minired/minired/internal/sandbox"
)

const (
	clearScreen = "\x1b[H\x1b[2J"
	clearBelow  = "\x1b[J"
	rowDown     = "\x1bD" // which scrolls at the bottom, and keeps the column
	rowUp       = "\x1b[A"
)

var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// An editor reads a line with history, completion and hints.
type editor struct {
	shell *readline.Shell
	out   io.Writer
	style func() sandbox.Style

	promptWidth int
	cursorRow   int // below the prompt's row, as last drawn
}

func newEditor(out io.Writer, style func() sandbox.Style) *editor {
	shell := readline.NewShell(inputrc.WithApp("minired"))
	for option, on := range map[string]bool{
		// Asking the terminal for the cursor loses keys that are typed ahead, and hangs where no answer comes. See makeRoom.
		"cursor-position-probe": false,
		// Pasted lines run one by one, as in redis-cli.
		"enable-bracketed-paste": false,
		// Bytes above 127 are UTF-8.
		"convert-meta": false, "input-meta": true, "output-meta": true,
		"menu-complete-display-prefix": true,
	} {
		_ = shell.Config.Set(option, on)
	}
	shell.History.Add("history", loadHistory(historyPath()))
	return &editor{shell: shell, out: out, style: style}
}

// read returns a line, or io.EOF. It calls news when something falls due in the session, and shows the text above the prompt.
func (e *editor) read(ctx context.Context, session *sandbox.Session, prompt, news func() string) (string, error) {
	alarm := time.AfterFunc(time.Hour, e.shell.Keys.RequestRefresh)
	defer alarm.Stop()
	var dueAt time.Time
	setAlarm := func() {
		wait, ok := session.Due()
		if !ok || wait > time.Hour {
			wait = time.Hour
		}
		dueAt = time.Now().Add(wait)
		alarm.Reset(wait)
	}
	setAlarm()
	// The prompt is the first thing that each redraw asks for, on the goroutine that draws.
	e.shell.Prompt.Primary(func() string {
		session.Style = e.style()
		if !time.Now().Before(dueAt) {
			e.printAbove(news())
			setAlarm()
		}
		text := prompt()
		e.promptWidth = uniseg.StringWidth(colorCode.ReplaceAllString(text, ""))
		return text
	})
	e.shell.Hint.SetProvider(func(line []rune, cursor int) []rune {
		e.makeRoom(line, cursor)
		return []rune(session.Hint(string(line)))
	})
	e.shell.Completer = func(line []rune, cursor int) readline.Completions {
		partial, candidates := session.Complete(string(line[:cursor]))
		completions := readline.CompleteValues(candidates...)
		completions.PREFIX = partial
		return completions
	}
	for {
		e.cursorRow = 0
		if line, err := e.readUntilDone(ctx); !errors.Is(err, readline.ErrInterrupt) {
			return line, err
		}
	}
}

// readUntilDone gives the terminal back as it was if the context ends, which does not interrupt a read.
func (e *editor) readUntilDone(ctx context.Context) (string, error) {
	descriptor := int(os.Stdin.Fd())
	state, err := term.GetState(descriptor)
	if err != nil {
		return "", err
	}
	done := make(chan readLine, 1)
	go func() {
		text, err := e.shell.Readline()
		done <- readLine{text, err}
	}()
	select {
	case line := <-done:
		return line.text, line.err
	case <-ctx.Done():
		_ = term.Restore(descriptor, state)
		fmt.Fprint(e.out, "\n"+clearBelow)
		return "", context.Cause(ctx)
	}
}

// makeRoom scrolls until the line has an empty row below it. The library draws wrongly on the last row, unless it may ask where that is.
func (e *editor) makeRoom(line []rune, cursor int) {
	width, height, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width == 0 {
		return
	}
	rowOf := func(text []rune) int { return (e.promptWidth + uniseg.StringWidth(string(text))) / width }
	rows := max(min(rowOf(line)-e.cursorRow+1, height-1), 0)
	fmt.Fprint(e.out, strings.Repeat(rowDown, rows)+strings.Repeat(rowUp, rows))
	e.cursorRow = rowOf(line[:min(cursor, len(line))])
}

// printAbove puts text where the prompt is, and leaves the cursor where the redraw that follows expects it.
func (e *editor) printAbove(text string) {
	if text != "" {
		text += strings.Repeat("\n", e.cursorRow)
		fmt.Fprint(e.out, "\r"+strings.Repeat(rowUp, e.cursorRow)+clearBelow+strings.ReplaceAll(text, "\n", "\r\n"))
	}
}
