package call

// Option declares a keyword that a command accepts, and the values after it.
type Option struct {
	Word   string
	Values int
	Take   func(values []string) error
}

// Flag is a keyword without a value.
func Flag(word string, set *bool) Option {
	return Option{word, 0, func([]string) error {
		*set = true
		return nil
	}}
}

// Text is a keyword with one value of any kind.
func Text(word string, into *string) Option {
	return Option{word, 1, func(values []string) error {
		*into = values[0]
		return nil
	}}
}

// Int is a keyword with one integer.
func Int(word string, into *int64) Option {
	return Option{word, 1, func(values []string) (err error) {
		*into, err = ParseInt(values[0])
		return err
	}}
}

// IntIn is a keyword with one integer, read by ParseIntIn.
func IntIn(word string, into *int64, least, most int64, complaint Error) Option {
	return Option{word, 1, func(values []string) (err error) {
		*into, err = ParseIntIn(values[0], least, most, complaint)
		return err
	}}
}

// Options reads all the arguments from one on as options, in any order and any number of times.
// An unknown word, or one that lacks its values, is a syntax error.
func (c *Context) Options(from int, options ...Option) error {
	end, err := c.LeadingOptions(from, options...)
	if err == nil && end < c.Len() {
		return ErrSyntax
	}
	return err
}

// LeadingOptions reads options as far as they go, and returns the index of the first other argument.
func (c *Context) LeadingOptions(from int, options ...Option) (int, error) {
arguments:
	for from < c.Len() {
		for _, option := range options {
			if end := from + 1 + option.Values; end <= c.Len() && c.Is(from, option.Word) {
				if err := option.Take(c.Argv[from+1 : end]); err != nil {
					return from, err
				}
				from = end
				continue arguments
			}
		}
		break
	}
	return from, nil
}
