package num

import (
	"math"
	"strconv"
	"strings"
)

// ParseFloat reads a score or other double. It refuses NaN and values out of range.
func ParseFloat(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && !math.IsNaN(value) && !strings.Contains(text, "_")
}

// AppendFloat appends a double as Redis prints scores.
func AppendFloat(dst []byte, value float64) []byte {
	switch {
	case math.IsNaN(value):
		return append(dst, "nan"...)
	case math.IsInf(value, 1):
		return append(dst, "inf"...)
	case math.IsInf(value, -1):
		return append(dst, "-inf"...)
	case value == 0 && math.Signbit(value):
		return append(dst, "-0"...)
	case value == math.Trunc(value) && math.Abs(value) <= 1<<62:
		return strconv.AppendInt(dst, int64(value), 10)
	}
	return strconv.AppendFloat(dst, value, 'g', -1, 64)
}

// FormatFloat is AppendFloat into a new string.
func FormatFloat(value float64) string {
	var buffer [32]byte
	return string(AppendFloat(buffer[:0], value))
}
