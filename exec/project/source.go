package project

import "teamtui/internal/lazy"

var source = lazy.Regexp(`(?i)\.(?:pyx?|[cm]?[jt]sx?|vue|svelte|go|rs|[ch](?:c|h|pp|xx)?|mm?|swift|java|kts?|scala|groovy|clj|[cf]s|rb|php|p[lm]|lua|r|jl|dart|exs?|erl|hs|ml|zig|(?:ba|z)?sh)$`)

// IsSource reports whether a file is a program's text, rather than data that running it may change.
func IsSource(file string) bool { return source().MatchString(file) }
