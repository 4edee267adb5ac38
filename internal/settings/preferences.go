package settings

import "strings"

// The values of Prompts that leave nothing to choose.
const (
	FullPrompts  = "full"
	TersePrompts = "terse"
)

// Preferences are the settings that come from config.yaml alone. The package that uses one checks its value.
type Preferences struct {
	// Theme is a theme's name, or "" to follow the terminal.
	Theme string `yaml:"theme"`
	// Language is that of the interface, or "" to follow the locale.
	Language string `yaml:"language"`
	// Notify says how the human is told that a gate waits.
	Notify string `yaml:"notify"`
	// Keys holds the keys of each action that the user has rebound.
	Keys map[string]any `yaml:"keys"`
	// DraftAhead lets the next step draft while a gate waits.
	DraftAhead bool `yaml:"draft_ahead"`
	// Prompts says in which form roles get their prompts. Unless it is one of the two, each model's window decides.
	Prompts string `yaml:"prompts"`
	// Sandbox names a container engine, or is "" for the built-in sandbox.
	Sandbox      string `yaml:"sandbox"`
	SandboxImage string `yaml:"sandbox_image"`
	// Browser is a program's name or path, or "" for the first that is installed.
	Browser string `yaml:"browser"`
}

func (p *Preferences) tidy() {
	for _, name := range []*string{&p.Theme, &p.Language, &p.Notify, &p.Prompts, &p.Sandbox} {
		*name = strings.ToLower(strings.TrimSpace(*name))
	}
	p.SandboxImage, p.Browser = strings.TrimSpace(p.SandboxImage), strings.TrimSpace(p.Browser)
}
