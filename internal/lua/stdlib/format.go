package stdlib

import (
	"math"
	"strconv"
	"strings"

	"github.com/minired/minired/internal/lua/number"
	"github.com/minired/minired/internal/lua/vm"
)

// directive is one % item of string.format, with the meaning that it has in C.
type directive struct {
	flags     string
	width     int
	precision int // -1 if not given
	verb      byte
}

func format(c vm.Call) int {
	out := vm.Buffer{Machine: c.Machine}
	for template, n := c.Text(1), 1; ; {
		plain, rest, found := strings.Cut(template, "%")
		out.Add(plain)
		if !found {
			return c.Return(out.Value())
		}
		if template, found = strings.CutPrefix(rest, "%"); found {
			out.Add("%")
			continue
		}
		if n++; n > c.Len() {
			c.BadArg(n, "no value")
		}
		var d directive
		if template = d.parse(c, rest); d.verb == 'q' {
			quote(&out, c.Text(n))
		} else {
			out.Add(d.apply(c, n))
		}
	}
}

func (d *directive) parse(c vm.Call, text string) (rest string) {
	rest = strings.TrimLeft(text, "-+ #0")
	if d.flags = text[:len(text)-len(rest)]; len(d.flags) > 5 {
		c.Errorf("invalid format (repeated flags)")
	}
	twoDigits := func() (value int) {
		for count := 0; rest != "" && number.Digit(rest[0]) < 10; count++ {
			if count == 2 {
				c.Errorf("invalid format (width or precision too long)")
			}
			value, rest = value*10+number.Digit(rest[0]), rest[1:]
		}
		return value
	}
	d.width, d.precision = twoDigits(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = twoDigits()
	}
	if rest == "" {
		return ""
	}
	d.verb = rest[0]
	return rest[1:]
}

func (d *directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

func (d *directive) apply(c vm.Call, n int) string {
	switch d.verb {
	case 'c':
		return vm.UpToNUL(d.pad("", string([]byte{byte(toCInt(c.Float(n)))}), false))
	case 'd', 'i':
		value := c.Int64(n)
		return d.integer(d.sign(value < 0), strings.TrimPrefix(strconv.FormatInt(value, 10), "-"))
	case 'o', 'u', 'x', 'X':
		return d.unsigned(number.Uint64(c.Float(n)))
	case 'e', 'f', 'g':
		return d.float(c.Float(n))
	case 'E', 'G':
		return strings.ToUpper(d.float(c.Float(n)))
	case 's':
		text := c.Text(n)
		if d.precision < 0 && len(text) >= 100 {
			return text
		}
		if text = vm.UpToNUL(text); d.precision >= 0 {
			text = text[:min(len(text), d.precision)]
		}
		return d.pad("", text, false)
	}
	c.Errorf("invalid option '%%%s' to 'format'", vm.UpToNUL(string([]byte{d.verb})))
	return ""
}

// toCInt is C's cast to int.
func toCInt(value float64) int32 {
	if value > math.MinInt32 && value < math.MaxInt32+1 {
		return int32(value)
	}
	return math.MinInt32
}

func (d *directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	}
	return ""
}

func (d *directive) pad(prefix, body string, zerosAllowed bool) string {
	missing := max(d.width-len(prefix)-len(body), 0)
	switch {
	case d.has("-"):
		return prefix + body + strings.Repeat(" ", missing)
	case d.has("0") && zerosAllowed:
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (d *directive) integer(prefix, digits string) string {
	if d.precision == 0 && digits == "0" {
		digits = ""
	}
	digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
	if d.verb == 'o' && d.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.pad(prefix, digits, d.precision < 0)
}

func (d *directive) unsigned(value uint64) string {
	switch d.verb {
	case 'u':
		return d.integer("", strconv.FormatUint(value, 10))
	case 'o':
		return d.integer("", strconv.FormatUint(value, 8))
	}
	prefix := ""
	if d.has("#") && value != 0 {
		prefix = "0x"
	}
	text := d.integer(prefix, strconv.FormatUint(value, 16))
	if d.verb == 'X' {
		return strings.ToUpper(text)
	}
	return text
}

func (d *directive) float(value float64) string {
	sign := d.sign(math.Signbit(value))
	value = math.Abs(value)
	if word, ok := number.NonFinite(value); ok {
		return d.pad(sign, word, false)
	}
	verb, precision := d.verb|0x20, d.precision
	if precision < 0 {
		precision = 6
	}
	if verb == 'g' {
		precision = max(precision, 1)
	}
	if verb == 'g' && d.has("#") { // keep the trailing zeros
		verb, precision = 'e', precision-1
		_, power, _ := strings.Cut(strconv.FormatFloat(value, verb, precision, 64), "e")
		if exponent, _ := strconv.Atoi(power); exponent >= -4 && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	digits := strconv.FormatFloat(value, verb, precision, 64)
	if d.has("#") && precision == 0 {
		point := strings.IndexByte(digits+"e", 'e')
		digits = digits[:point] + "." + digits[point:]
	}
	return d.pad(sign, digits, true)
}

func quote(out *vm.Buffer, text string) {
	out.AddBytes('"')
	for _, char := range []byte(text) {
		switch char {
		case '"', '\\', '\n':
			out.AddBytes('\\', char)
		case '\r':
			out.Add(`\r`)
		case 0:
			out.Add(`\000`)
		default:
			out.AddBytes(char)
		}
	}
	out.AddBytes('"')
}
