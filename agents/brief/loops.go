package brief

import "fmt"

// InALoop tells a role that it repeats itself.
func InALoop(times int) string {
	return fmt.Sprintf("You are in a loop: you have made that same call %d times, with the same result and nothing new between. "+
		"Use the result that you have, try another way, or end your turn and say what stops you.", times)
}
