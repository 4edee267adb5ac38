package client

// A loop is a tail that repeats one block exactly, both this often and for this
// long. A blank 64 by 64 grid, or a hundred equal lines of code, stays below it.
const (
	loopRepeats  = 24
	loopBytes    = 16 << 10
	maxLoopBlock = 4 << 10
	keptRepeats  = 3
)

// loopPeriod returns the length of the block that text ends by repeating, or 0.
func loopPeriod(text string) int {
	for period := 1; period <= maxLoopBlock; period++ {
		length := max(loopBytes, loopRepeats*period)
		if length > len(text) {
			break
		}
		if tail := text[len(text)-length:]; tail[period:] == tail[:length-period] {
			return period
		}
	}
	return 0
}

// trimLoop drops all but a few repeats, which would otherwise fill the model's window in every later request.
func trimLoop(text string) string {
	period := loopPeriod(text)
	if period == 0 {
		return text
	}
	start := len(text) - period
	for start >= period && text[start-period:start] == text[start:start+period] {
		start -= period
	}
	return text[:start+keptRepeats*period]
}
