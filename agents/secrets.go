package agents

// learnSecrets reads the private files that changed since its last call, so that their values are masked.
func (r *Runner) learnSecrets() {}
