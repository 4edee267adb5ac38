package team

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"teamtui/agents/tool"
	"teamtui/internal/effort"
	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

const maxName = 64 // letters

// errNameRule says what ValidName accepts.
var errNameRule = locale.Errorf("use up to 64 letters, digits, _ and -")

var (
	kinds       = []string{"turn", string(Checks), string(Acceptance), string(Trial), string(Pick), string(Reflection), string(World)}
	evidences   = []string{string(OfDispute), string(OfFinding)}
	results     = []string{string(Failed), string(NoTests), string(Passed), string(OnlyText), string(Stands)}
	products    = []string{ProducesFiles, ProducesChecks, ProducesCells}
	nativeTools = tool.Names()
)

// ValidName reports whether a team, role or step may have this name.
func ValidName(name string) bool {
	return name != "" && utf8.RuneCountInString(name) <= maxName && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mc, unicode.Mn) && r != '_' && r != '-'
	})
}

func (b *builder) validate() {
	b.checkName(b.root)
	if len(b.Roles) == 0 {
		b.add(b.root.Get("roles"), locale.Errorf("a team needs at least one role under `roles`, or `extends: %s`", Default))
		return
	}
	for _, step := range b.Steps {
		b.checkStep(step, b.entry("steps", step.Name))
	}
	// A misspelt role in a step leaves the real one idle, which is the same mistake.
	rolesKnown := !slices.ContainsFunc(b.Steps, func(step Step) bool { return step.Role != "" && b.Role(step.Role).Name == "" })
	for _, role := range b.Roles {
		at := b.entry("roles", role.Name)
		b.checkRole(role, at)
		if rolesKnown && b.FirstStepOf(role.Name).Name == "" {
			b.add(at, locale.Errorf("role %q has no step; add one with `role: %s`", role.Name, role.Name))
		}
	}
}

func (b *builder) checkName(entry *yamlfile.Node) {
	if name := entry.Get("name").Text; name != "" && !ValidName(name) {
		b.add(entry.Get("name"), locale.Errorf("%q cannot be a name; %w", name, errNameRule))
	}
}

func (b *builder) allOf(at *yamlfile.Node, unknown error, known []string) {
	for i, item := range at.Elements() {
		if b.oneOf(item, unknown, item.Text, known) && slices.ContainsFunc(at.Elements()[:i], func(other *yamlfile.Node) bool { return other.Text == item.Text }) {
			b.add(item, locale.Errorf("`%s` lists %q twice", at.Key, item.Text))
		}
	}
}

func (b *builder) checkRole(role Role, at *yamlfile.Node) {
	b.checkName(at)
	b.allOf(at.Get("sees"), errUnknownStep, b.stepNames)
	hasCells := slices.ContainsFunc(b.Steps, func(step Step) bool { return step.Role == role.Name && step.RunsCells() })
	if role.Sees != nil && b.HasKernel() && (hasCells || len(role.Tools) > 0) {
		b.add(at.Get("sees"), locale.Errorf("`sees` cannot hold for role %q, since the kernel and the notebook have every step's work; take out `sees`, or the role's tools and cells", role.Name))
	}
	if strings.Contains(role.Model, "://") {
		b.add(at.Get("model"), locale.Errorf("`model` takes a name, and a team file cannot set an address; %w", reserved["baseurl"]))
	}
	if level, known := effort.Parse(role.Effort); !known {
		b.oneOf(at.Get("effort"), errUnknownEffort, level, effort.Levels)
	}
	for _, tool := range at.Get("tools").Elements() {
		served, isServed := strings.CutPrefix(tool.Text, "mcp:")
		if !isServed {
			b.oneOf(tool, errUnknownTool, tool.Text, append(slices.Clip(nativeTools), "mcp:SERVER"))
		} else if parts := strings.SplitN(served, "/", 2); slices.Contains(parts, "") || strings.Contains(parts[0], ":") {
			b.add(tool, locale.Errorf("%q names no server's tool; write mcp:SERVER or mcp:SERVER/TOOL", tool.Text))
		}
	}
}

func (b *builder) checkStep(step Step, at *yamlfile.Node) {
	b.checkName(at)
	if step.Name == "run" {
		b.add(at.Get("name"), locale.Errorf("no step can be called \"run\", which is the name of a command's report; choose another"))
	}
	b.checkKind(step, at)
	b.checkWorld(step, at)
	b.allOf(at.Get("needs"), errUnknownStep, b.stepNames)
	b.allOf(at.Get("sees"), errUnknownStep, b.stepNames)
	for _, seen := range at.Get("sees").Elements() {
		if slices.Contains(b.stepNames, seen.Text) && !b.maySee(step.Role, seen.Text) {
			b.add(seen, locale.Errorf("step %q sees %q, which role %q may not; add it to the role's `sees`, or take it out here", step.Name, seen.Text, step.Role))
		}
	}
	b.checkReply(step, at)
	if step.When != nil && b.namesStep(at.Get("when"), "step", step.When.Step) {
		source := b.Step(step.When.Step)
		if step.When.Heading == "" || b.oneOf(at.Get("when").Get("heading"), errUnknownHeading, step.When.Heading, source.knownHeadings()) {
			b.checkCondition(*step.When, source, at.Get("when"))
		}
	}
	if each := at.Get("for_each"); step.ForEach != nil && b.namesStep(each, "step", step.ForEach.Step) {
		b.oneOf(each.Get("heading"), errUnknownHeading, step.ForEach.Heading, b.Step(step.ForEach.Step).Headings)
		if source := step.ForEach.Step; !b.maySee(step.Role, source) && b.Step(source).Role != step.Role {
			b.add(each, locale.Errorf("step %q takes its tasks from %q, which role %q may not see; add it to the role's `sees`", step.Name, source, step.Role))
		}
		if !slices.Contains(step.Produces, ProducesFiles) && !step.RunsCells() {
			b.add(each, locale.Errorf("`for_each` shares out files to write; add `produces: files`"))
		}
	}
	var loop []Step
	if len(step.Routes) > 0 {
		loop = b.LoopOf(step)
	}
	for i, route := range step.Routes {
		b.checkRoute(step, route, loop, at.Get("routes").Items[i])
	}
}

// namesStep checks a key that must name a step.
func (b *builder) namesStep(at *yamlfile.Node, key, name string) bool {
	if name == "" {
		b.add(at, locale.Errorf("this needs `%s`, with the name of a step", key))
		return false
	}
	return b.oneOf(at.Get(key), errUnknownStep, name, b.stepNames)
}

func (b *builder) checkKind(step Step, at *yamlfile.Node) {
	if step.Kind != Turn && !b.oneOf(at.Get("kind"), errUnknownKind, string(step.Kind), kinds) {
		return
	}
	switch hasRole := step.Kind == Turn || step.Kind == Reflection; {
	case hasRole && step.Role == "":
		b.add(at, locale.Errorf("step %q needs a `role`; %w", step.Name, suggestion(step.Name, b.roleNames)))
	case hasRole:
		b.oneOf(at.Get("role"), errUnknownRole, step.Role, b.roleNames)
	case step.Role != "":
		b.add(at.Get("role"), locale.Errorf("a step of kind %s has no role; take out `role` or `kind`", step.Kind))
	}
	if first := b.StepOfKind(step.Kind); step.Kind != Turn && first.Name != step.Name {
		b.add(at.Get("kind"), locale.Errorf("a team has at most one step of kind %s, and %q is one", step.Kind, first.Name))
	}
	candidates := slices.DeleteFunc(slices.Clone(step.Needs), func(need string) bool { return !b.Step(need).Apart })
	if step.Kind == Trial && len(candidates) < 2 {
		b.add(at.Get("needs"), locale.Errorf("a trial needs at least two steps with `apart: true`"))
	}
	if step.Kind == Pick && !b.Follows(step, b.StepOfKind(Trial).Name) {
		b.add(at.Get("needs"), locale.Errorf("a pick comes after a trial; add a step with `kind: trial` to its `needs`"))
	}
}

func (b *builder) checkReply(step Step, at *yamlfile.Node) {
	b.allOf(at.Get("produces"), errUnknownProduct, products)
	for _, key := range []string{"votes", "criteria"} {
		if heading := at.Get(key); heading.Text != "" {
			b.oneOf(heading, errUnknownHeading, heading.Text, step.Headings)
		}
	}
	for _, choice := range at.Get("choices").Items {
		b.oneOf(choice, errUnknownHeading, choice.Key, step.knownHeadings())
	}
	switch {
	case step.Saves == "":
	case !filepath.IsLocal(step.Saves) || filepath.Clean(step.Saves) == "." || strings.HasPrefix(step.Saves, "~") || strings.HasSuffix(step.Saves, "/"):
		b.add(at.Get("saves"), locale.Errorf("`saves` takes the path of a file inside the workspace, such as docs/%s.md", step.Name))
	case step.Stages():
		b.add(at.Get("saves"), locale.Errorf("`saves` is for a step that writes a document; take out `saves` or `produces`"))
	}
}

// knownHeadings are those that the flow looks for in the step's reply.
func (s Step) knownHeadings() []string {
	headings := slices.Clone(s.Headings)
	for _, route := range s.Routes {
		if route.When != nil {
			headings = including(headings, route.When.Heading)
		}
	}
	return slices.DeleteFunc(including(including(headings, s.Program), s.Questions), func(heading string) bool { return heading == "" })
}

func (b *builder) checkCondition(condition Condition, source Step, at *yamlfile.Node) {
	choices := source.Choices[condition.Heading]
	switch {
	case (condition.Heading == "") == (condition.EndsWith == ""):
		b.add(at, locale.Errorf("`when` takes either `heading` or `ends_with`"))
	case condition.Is == "":
	case len(choices) == 0:
		b.add(at.Get("is"), locale.Errorf("step %q has no `choices` for heading %q; %w", source.Name, condition.Heading, suggestion(condition.Heading, slices.Sorted(maps.Keys(source.Choices)))))
	default:
		b.oneOf(at.Get("is"), errUnknownChoice, condition.Is, choices)
	}
}

func (b *builder) checkRoute(step Step, route Route, loop []Step, at *yamlfile.Node) {
	if route.On != "" {
		b.oneOf(at.Get("on"), errUnknownResult, string(route.On), results)
	}
	if evidence := at.Get("evidence"); route.Evidence != "" && b.oneOf(evidence, errUnknownEvidence, string(route.Evidence), evidences) && route.When == nil {
		b.add(evidence, locale.Errorf("`evidence` backs what a reply claims; add `when`, or take it out"))
	}
	if route.When != nil {
		b.checkCondition(*route.When, step, at.Get("when"))
		if route.When.Step != "" {
			b.add(at.Get("when").Get("step"), locale.Errorf("a route looks at its own step's reply; take out `step`"))
		}
	}
	if !b.namesStep(at, "to", route.To) {
		return
	}
	switch target := b.Step(route.To); {
	case target.Kind == Trial || target.Kind == Pick || target.Kind == Reflection:
		b.add(at.Get("to"), locale.Errorf("a route leads to a turn, the checks or acceptance, and %q is a %s", target.Name, target.Kind))
	case max(target.Rounds, b.Rounds, route.UntilRound) == 0 && slices.ContainsFunc(loop, func(other Step) bool { return other.Name == target.Name }):
		b.add(at.Get("to"), locale.Errorf("the route from %q to %q is an unbounded loop; give step %q or the team a limit, such as `rounds: 3`", step.Name, target.Name, target.Name))
	}
}
