package team

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Default names the team that works unless another is chosen.
const Default = "default"

//go:embed builtin/*.yaml
var builtin embed.FS

// Load reads a built-in team by name, or else a team file by path.
func Load(name string) (*Team, error) {
	source, err := builtin.ReadFile("builtin/" + name + ".yaml")
	if err != nil {
		if source, err = os.ReadFile(name); err != nil {
			return nil, fmt.Errorf("no built-in team is called %q, and no such file can be read; use --team %s or the path of a team file", name, Default)
		}
	}
	team, err := parse(source)
	if err != nil {
		return nil, fmt.Errorf("team %s: %w", name, err)
	}
	return team, nil
}

func parse(source []byte) (*Team, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), source)
	if err != nil {
		return nil, err
	}
	team := &Team{}
	if err := yaml.UnmarshalWithOptions(source, team, yaml.Strict()); err != nil {
		return nil, err
	}
	return team, team.validate()
}

func (t *Team) validate() error {
	if t.StepOfKind(Acceptance).Name == "" {
		return errors.New("it needs a step with `kind: acceptance`, since only the human ends a session")
	}
	for i, role := range t.Roles {
		if role.Name == "" || role.Title == "" || t.FirstStepOf(role.Name).Name == "" {
			return fmt.Errorf("role %d needs a name, a title and a step", i+1)
		}
	}
	for i, step := range t.Steps {
		if step.Name == "" || slices.ContainsFunc(t.Steps[:i], func(other Step) bool { return other.Name == step.Name }) {
			return fmt.Errorf("step %d needs a name of its own", i+1)
		}
		if err := t.validateStep(step, t.Steps[:i]); err != nil {
			return fmt.Errorf("step %s: %w", step.Name, err)
		}
	}
	return nil
}

func (t *Team) validateStep(step Step, earlier []Step) error {
	switch {
	case step.Kind != Turn && step.Kind != Checks && step.Kind != Acceptance:
		return fmt.Errorf("kind %q is unknown; use checks or acceptance, or leave it out", step.Kind)
	case step.Kind == Turn && t.Role(step.Role).Name == "":
		return fmt.Errorf("role %q is not under `roles`", step.Role)
	case step.Kind != Turn && (step.Role != "" || t.StepOfKind(step.Kind).Name != step.Name):
		return fmt.Errorf("a team has one step of kind %s, and it has no role", step.Kind)
	}
	needs := step.Needs
	if step.When != nil {
		needs = append(slices.Clone(needs), step.When.Step)
	}
	for _, need := range needs {
		// Needing only earlier steps rules out cycles.
		if !slices.ContainsFunc(earlier, func(other Step) bool { return other.Name == need }) {
			return fmt.Errorf("it needs %q, which must be a step above it", need)
		}
	}
	for _, seen := range step.Sees {
		if t.Step(seen).Name == "" {
			return fmt.Errorf("it sees %q, which is not a step", seen)
		}
	}
	for _, route := range step.Routes {
		if target := t.Step(route.To); target.Role == "" || target.Rounds < 1 {
			return fmt.Errorf("its route leads to %q, which must be a role's step with `rounds` to bound the loop", route.To)
		}
	}
	return nil
}
