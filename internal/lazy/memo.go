package lazy

import "sync"

// Memo remembers what a pure function gave for some texts, and forgets it all when they are too many.
func Memo[T any](most int, compute func(string) T) func(string) T {
	var mutex sync.Mutex
	var known map[string]T
	return func(text string) T {
		mutex.Lock()
		defer mutex.Unlock()
		value, isKnown := known[text]
		if !isKnown {
			if known == nil || len(known) >= most {
				known = map[string]T{}
			}
			value = compute(text)
			known[text] = value
		}
		return value
	}
}
