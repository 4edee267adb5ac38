package brief

// What a role is told when its reply stops short.
const (
	ReplyWasEmpty     = "Your reply was empty. " + goOn
	WorkOnlyAnnounced = "Your reply says what you will do, and stops there. " + goOn
	CallWasText       = "Your reply has a tool call written as text, so it was not made. Make it as a real call if you have that tool; if you have not, do without. " + goOn

	goOn = "Do what is left of the work now. If nothing is left, or you need an answer first, give your final reply in full."
)
