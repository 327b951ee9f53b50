package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
)

// parseFlags parses flags that stand before, between or after the operands, and returns the operands.
// For --help it prints the help text, which should hold an example, and then the flags.
func parseFlags(flags *flag.FlagSet, help string, console console, args []string) (operands []string, err error) {
	flags.SetOutput(io.Discard)
	for {
		switch err := flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			printHelp(console.out, flags, help)
			return nil, err
		case err != nil:
			return nil, fmt.Errorf("%w (see minired %s --help)", err, flags.Name())
		}
		parsed := len(args) - flags.NArg()
		if flags.NArg() == 0 || parsed > 0 && args[parsed-1] == "--" {
			return append(operands, flags.Args()...), nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

func printHelp(out io.Writer, flags *flag.FlagSet, help string) {
	fmt.Fprintln(out, help)
	flags.VisitAll(func(f *flag.Flag) {
		operand, usage := flag.UnquoteUsage(f)
		if f.DefValue != "" && f.DefValue != "false" && f.DefValue != "0" {
			usage += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(out, "  --%-18s %s\n", f.Name+" "+operand, usage)
	})
}
