package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/minired/minired/internal/sandbox"
)

// A terminal reads lines for a sandbox and shows its results: through a line editor if someone is typing, and plainly if not.
type terminal struct {
	console console
	piped   bool
	// verdict is the exit status that the results so far call for. Mistakes made while typing do not count.
	verdict status

	editor *editor // nil if piped, or if the terminal cannot move its cursor
	lines  chan readLine
	number int       // of the last piped line
	since  time.Time // up to when the session knows of the time spent waiting
	close  func()
}

type readLine struct {
	text string
	err  error
}

const (
	// pipePause is the shortest wait for piped input that counts as time passing. A shorter one is the scheduler's doing.
	pipePause = 50 * time.Millisecond
	// pipeLookahead is how many lines are read before they are needed.
	pipeLookahead = 64
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// openTerminal returns the context to use from now on: with someone typing, Ctrl-C no longer ends it. The caller must call close.
func openTerminal(ctx context.Context, console console) (*terminal, context.Context) {
	// The line editor knows only the process's own streams.
	typing := console.in == os.Stdin && console.out == os.Stdout && isTerminal(os.Stdin) && isTerminal(os.Stdout)
	t := &terminal{console: console, piped: !typing}
	if t.piped {
		ctx, t.close = context.WithCancel(ctx)
		return t, ctx
	}
	ctx, t.close = signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
	if os.Getenv("TERM") != "dumb" {
		t.editor = newEditor(console.out, t.style)
	}
	return t, ctx
}

// style is asked for before each line, since a window can be resized.
func (t *terminal) style() sandbox.Style {
	if t.piped {
		return sandbox.Style{}
	}
	width, _, _ := term.GetSize(int(os.Stdout.Fd()))
	return sandbox.Style{Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: width}
}

// readLine returns the next line, or io.EOF. Meanwhile the session's time passes, and what that brings is shown.
func (t *terminal) readLine(ctx context.Context, session *sandbox.Session, prompt func() string) (line string, err error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	t.since = time.Now()
	if t.editor == nil {
		line, err = t.readPlainly(ctx, session, prompt)
	} else {
		line, err = t.editor.read(ctx, session, prompt, func() string {
			result := t.idle(ctx, session)
			t.judge(result)
			return result.String()
		})
	}
	if err == nil && (!t.piped || session.Against != nil || time.Since(t.since) >= pipePause) {
		t.show(t.idle(ctx, session))
	}
	return line, err
}

func (t *terminal) idle(ctx context.Context, session *sandbox.Session) sandbox.Result {
	waited := time.Since(t.since).Truncate(time.Millisecond)
	t.since = t.since.Add(waited)
	return session.Idle(ctx, waited)
}

func (t *terminal) readPlainly(ctx context.Context, session *sandbox.Session, prompt func() string) (string, error) {
	if t.lines == nil {
		t.lines = make(chan readLine, pipeLookahead)
		go scanLines(ctx, t.console.in, t.lines)
	}
	for show := !t.piped; ; {
		if show {
			fmt.Fprint(t.console.out, prompt())
		}
		var due <-chan time.Time
		if wait, ok := session.Due(); ok {
			due = time.After(max(wait, pipePause))
		}
		select {
		case line, more := <-t.lines:
			if t.number++; !more {
				return "", io.EOF
			} else if line.err != nil {
				return "", fmt.Errorf("line %d: %w", t.number, line.err)
			}
			return line.text, nil
		case <-due:
			result := t.idle(ctx, session)
			t.show(result)
			show = !t.piped && result.String() != ""
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}

func scanLines(ctx context.Context, in io.Reader, lines chan<- readLine) {
	defer close(lines)
	send := func(line readLine) bool {
		select {
		case lines <- line:
			return line.err == nil
		case <-ctx.Done():
			return false
		}
	}
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, sandbox.MaxLine+len("\r\n"))
	for scanner.Scan() {
		line := readLine{text: scanner.Text()}
		if strings.Contains(line.text, "\x00") {
			line.err = errors.New(`NUL byte: write it as "\x00" or, if this is UTF-16, save it as UTF-8`)
		}
		if !send(line) {
			return
		}
	}
	if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		send(readLine{err: fmt.Errorf("longer than %d MiB, the limit", sandbox.MaxLine>>20)})
	} else if err != nil {
		send(readLine{err: err})
	}
}

// run carries out a line and shows the result. Ctrl-C meanwhile stops and undoes it.
func (t *terminal) run(ctx context.Context, session *sandbox.Session, line string) sandbox.Result {
	if !t.piped {
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
	}
	session.Style = t.style()
	result := session.Type(ctx, line)
	t.show(result)
	return result
}

// show keeps advice out of piped output, which holds what redis-cli would print.
func (t *terminal) show(result sandbox.Result) {
	t.judge(result)
	if result.Clear && t.editor != nil {
		fmt.Fprint(t.console.out, clearScreen)
	}
	if !t.piped {
		fmt.Fprint(t.console.out, result)
		return
	}
	fmt.Fprint(t.console.out, result.Text)
	for advice := range strings.Lines(result.Advice) {
		fmt.Fprintf(t.console.err, "line %d: %s", t.number, advice)
	}
}

func (t *terminal) judge(result sandbox.Result) {
	switch {
	case result.Lost, result.Refused && t.piped:
		t.verdict = statusBadInput
	case result.Differs:
		t.verdict = max(t.verdict, statusDiffers)
	}
}
