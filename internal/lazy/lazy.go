// Package lazy keeps the compiling of regular expressions out of the program's start,
// which every sandboxed command pays for too.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Pattern gives its regular expression, which it compiles at the first call.
type Pattern func() *regexp.Regexp

// Regexp is regexp.MustCompile for a package's variables.
func Regexp(expression string) Pattern {
	pattern := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() { // so that a mistake in a rare pattern fails its package's tests
		pattern()
	}
	return pattern
}
