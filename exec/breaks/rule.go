package breaks

// rule is a way to break code. The earlier ones are likelier to fail an assertion, and not to crash or pass.
type rule uint8

const (
	arithmetic   rule = iota // + for -
	negated                  // != for ==, or a condition's opposite
	flipped                  // false for true
	raised                   // 61 for 60
	reworded                 // "XXa" for "a"
	twin                     // max for min
	offset                   // a count or result, plus one
	never                    // a branch or loop is skipped
	deleted                  // a statement
	logic                    // or for and
	droppedCall              // s for s.strip()
	swapped                  // b - a for a - b
	always                   // a branch is always taken
	droppedCheck             // a for a and b
	boundary                 // <= for <
	lowered                  // 59 for 60
	crashing                 // one that more often crashes, such as another key or index
	wording                  // anything in an assertion, or in a message for a log or an error
	endless                  // one that may keep a loop from ending; made only for a statement that has no other
	emptied                  // None for a result
)
