package phrase

// LowerASCII lowers A to Z alone, so that an offset in the result holds for the text too.
func LowerASCII(text string) string {
	lowered := []byte(text)
	for i, c := range lowered {
		if 'A' <= c && c <= 'Z' {
			lowered[i] = c - 'A' + 'a'
		}
	}
	return string(lowered)
}
