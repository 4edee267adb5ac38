package team

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

// builder completes and checks a team, and keeps its nodes to say where a mistake is.
type builder struct {
	*Team
	Mistakes
	root                 *yamlfile.Node
	roleNames, stepNames []string
}

func build(root *yamlfile.Node, fileName string) (*Team, error) {
	b := &builder{}
	b.root = b.writeOut(root)
	written, err := decodeFile(b.root)
	if err != nil {
		return nil, err
	}
	b.Team = &written.Team
	b.Name = cmp.Or(b.Name, fileName)
	for i, role := range b.Roles {
		first, size := utf8.DecodeRuneInString(role.Name)
		b.Roles[i].Title = cmp.Or(role.Title, string(unicode.ToUpper(first))+role.Name[size:])
		b.roleNames = append(b.roleNames, role.Name)
	}
	addsAcceptance := !slices.ContainsFunc(written.Steps, func(step fileStep) bool { return step.Kind == Acceptance })
	b.placeSteps(written.Steps, addsAcceptance)
	b.validate()
	if err := b.err(); err != nil {
		return nil, err
	}
	if addsAcceptance {
		b.routeRejection()
	}
	return b.Team, nil
}

// routeRejection sends rejected work to the last of the turns that are fittest for it.
// Only the human takes this route, so it needs no bound.
func (b *builder) routeRejection() {
	var target Step
	for _, step := range b.Steps {
		if (step.Kind == Turn && !step.Apart || step.Kind == World) && (target.Name == "" || step.repairs() >= target.repairs()) {
			target = step
		}
	}
	if target.Name != "" {
		b.Steps[slices.IndexFunc(b.Steps, func(step Step) bool { return step.Kind == Acceptance })].Routes = []Route{{On: Failed, To: target.Name}}
	}
}

// repairs ranks how fit a step is to take work back.
func (s Step) repairs() int {
	switch {
	case s.Stages() && !s.Keeps:
		return 2
	case !s.OnDemand && !s.Keeps && s.Votes == "":
		return 1
	}
	return 0
}

// entry is where a role or step is written. One that was added for the file has the file's place.
func (b *builder) entry(key, name string) *yamlfile.Node {
	return cmp.Or(find(b.root.Get(key).Items, isNamed(name)), b.root.Holding(yamlfile.Blank, nil))
}

func (b *builder) placeSteps(written []fileStep, addsAcceptance bool) {
	for _, step := range written {
		if step.Kind == "turn" {
			step.Kind = Turn
		}
		if step.When != nil && step.When.Step == "" && len(step.Needs) == 1 {
			step.When.Step = step.Needs[0]
		}
		b.Steps, b.stepNames = append(b.Steps, step.Step), append(b.stepNames, step.Name)
	}
	if addsAcceptance {
		name := "accept"
		for slices.Contains(b.stepNames, name) {
			name += "_"
		}
		b.Steps, b.stepNames = append(b.Steps, Step{Name: name, Kind: Acceptance}), append(b.stepNames, name)
	}
	for i, step := range written {
		if step.Kind == Reflection && len(step.Needs) == 0 {
			b.Steps[i].Needs = []string{b.StepOfKind(Acceptance).Name}
		}
		b.putBefore(step)
	}
	if addsAcceptance {
		b.Steps[len(b.Steps)-1].Needs = b.lastSteps()
	}
	b.sortSteps()
	for i := range b.Steps {
		b.completeStep(&b.Steps[i])
	}
}

func (b *builder) putBefore(step fileStep) {
	for _, name := range step.Before {
		at := b.entry("steps", step.Name).Get("before").Element(name)
		if !b.oneOf(at, errUnknownStep, name, b.stepNames) {
			continue
		}
		later := &b.Steps[slices.Index(b.stepNames, name)]
		later.Needs = including(later.Needs, step.Name)
		if !b.maySee(later.Role, step.Name) {
			b.add(at, locale.Errorf("step %q would see %q, which role %q may not; add it to the role's `sees`", name, step.Name, later.Role))
		} else if later.Role != "" && b.entry("steps", name).Has("sees") {
			later.Sees = including(later.Sees, step.Name)
		}
	}
}

func including(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// lastSteps are those of the work that nothing waits for.
func (b *builder) lastSteps() (last []string) {
	work := slices.DeleteFunc(slices.Clone(b.Steps), func(step Step) bool { return step.Kind == Acceptance || step.Kind == Reflection })
	for _, step := range work {
		if !step.OnDemand && !slices.ContainsFunc(work, func(other Step) bool { return slices.Contains(other.inputs(), step.Name) }) {
			last = append(last, step.Name)
		}
	}
	return last
}

// inputs are the steps that must come before s.
func (s Step) inputs() []string {
	inputs := slices.Clone(s.Needs)
	if s.When != nil {
		inputs = including(inputs, s.When.Step)
	}
	if s.ForEach != nil {
		inputs = including(inputs, s.ForEach.Step)
	}
	return inputs
}

// sortSteps keeps the written order, but moves a step up to stand before the first that needs it.
func (b *builder) sortSteps() {
	var sorted []Step
	placed := map[string]bool{}
	var place func(step Step, waiting []string)
	place = func(step Step, waiting []string) {
		if i := slices.Index(waiting, step.Name); i >= 0 {
			b.cycle(slices.Concat(waiting[i:], []string{step.Name}))
			return
		} else if placed[step.Name] {
			return
		}
		inputs := step.inputs()
		for _, other := range b.Steps {
			if slices.Contains(inputs, other.Name) {
				place(other, append(waiting, step.Name))
			}
		}
		sorted, placed[step.Name] = append(sorted, step), true
	}
	for _, step := range b.Steps {
		place(step, nil)
	}
	b.Steps = sorted
}

// cycle blames the link that is nearest to the file being loaded, since an inherited flow has no cycle of its own.
func (b *builder) cycle(names []string) {
	var at *yamlfile.Node
	for i, need := range names[1:] {
		link := b.entry("steps", names[i]).Get("needs").Element(need)
		if before := b.entry("steps", need).Get("before").Element(names[i]); before.Text == names[i] {
			link = before
		}
		if at == nil || at.File != b.root.File {
			at = link
		}
	}
	b.add(at, locale.Errorf("these steps wait for each other: %s; take out one need, and use a route with `rounds` to go back", strings.Join(names, " needs ")))
}

func (b *builder) completeStep(step *Step) {
	for _, input := range step.inputs()[len(step.Needs):] {
		if slices.Contains(b.stepNames, input) && !b.Follows(*step, input) {
			step.Needs = append(step.Needs, input)
		}
	}
	if step.Role != "" && !b.entry("steps", step.Name).Has("sees") {
		for _, need := range step.Needs {
			if slices.Contains(b.stepNames, need) && b.maySee(step.Role, need) {
				step.Sees = append(step.Sees, need)
			}
		}
	}
}

func (b *builder) maySee(role, step string) bool {
	return b.entry("roles", role).Get("sees").Shape == yamlfile.Blank || slices.Contains(b.Role(role).Sees, step)
}
