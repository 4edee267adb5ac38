package ui

import (
	"strings"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
)

// slashCommand is typed in the input or taken from the palette. Its argument is shown as a pattern, in brackets if it may be left out.
type slashCommand struct {
	name, argument, help string
	do                   func(m *model, argument string)
	offers               arguments
}

func (c slashCommand) usage() string { return paint.Join(" ", c.name, locale.T(c.argument)) }

func (c slashCommand) needsArgument() bool {
	return c.argument != "" && !strings.HasSuffix(c.argument, "]")
}

func commandNamed(name string) (slashCommand, bool) {
	for _, c := range slashCommands() {
		if strings.EqualFold(c.name, name) {
			return c, true
		}
	}
	return slashCommand{}, false
}

// slashCommands is in English, and is translated as it is drawn.
func slashCommands() []slashCommand {
	return []slashCommand{
		{"/help", "", "Show the keys and commands", plain(openHelp), nil},
		{"/check", "", "Run the checks again", plain(func(m *model) { m.decide(recheck(m.state), nil) }), nil},
		{"/review", "[REF]", "Test and review the uncommitted changes, or all since REF", (*model).review, nil},
		{"/run", "", "Start the program in the run pane", plain((*model).startProgram), nil},
		{"/accept", "", "Go to acceptance, also with work that has stopped", plain((*model).goToAcceptance), nil},
		{"/attach", "[NOTE]", "Send the team your last !command and its output", (*model).attach, nil},
		{"/doc", "[STEP]", "Edit the spec or another document", (*model).editDocument, firstArgument(documentNames)},
		{"/save", "[STEP] [PATH]", "Save a document, by default as docs/STEP.md", (*model).saveDocument, firstArgument(documentNames)},
		{"/tasks", "", "Show the task board", plain((*model).openBoard), nil},
		{"/vars", "", "Show the kernel's variables", plain(openVariables), nil},
		{"/promote", "[NAME] [DESCRIPTION]", "Put checked code into the toolbox", (*model).promote, firstArgument(promotableNames)},
		{"/team", "", "Show the roles and the flow", plain(openTeam), nil},
		{"/role", "NAME PROFILE", "Add a role that speaks when you write to it", (*model).addRole, nil},
		{"/memory", "", "List, search, edit and forget lessons", plain(openLessons), nil},
		{"/rewind", "", "Go back to any handoff, files included", plain(openTimeline), nil},
		{"/reopen", "", "Edit or reject the last handoff that did not wait", plain(reopenLastGate), nil},
		{"/commit", "[MESSAGE]", "Commit just the team's accepted changes", (*model).commit, nil},
		{"/branch", "NAME", "Start a git branch from here, and go onto it", (*model).startBranch, nil},
		{"/diff", "[REF]", "Show the uncommitted changes, or all since REF", (*model).showDiff, nil},
		{"/grant", "[WHAT]", "Let commands reach a port, a folder or more", (*model).grant, firstArgument(grantKinds)},
		{"/grants", "", "List the standing grants, and take one back", plain((*model).listGrants), nil},
		{"/usage", "", "Show tokens, cache hits, cost and model by role", plain(openUsage), nil},
		{"/cap", "AMOUNT", "Pause at a sum or a count: $5, 500k tokens", (*model).setCap, nil},
		{"/model", "[ROLE] NAME", "Switch the model of one role, or of all", (*model).setModel, rolesAndModels},
		{"/rename", "TITLE", "Give the session another title", (*model).rename, nil},
		{"/export", "[PATH]", "Write the session to a .md, .html or .json file", (*model).export, nil},
		{"/gates", "MODE", `Wait at every, changes, documents or none; drops each "always"`, (*model).setMode, firstArgument(modeNames)},
		{"/ahead", "[on|off]", "Let the next step draft while a gate waits", (*model).setAhead, firstArgument(onOrOff)},
		{"/theme", "[NAME]", "Choose a theme, with a preview", (*model).setTheme, firstArgument(themeNames)},
		{"/compact", "", "Shorten the roles' conversations", plain((*model).compact), nil},
		{"/new", "[REQUEST]", "Start a fresh session here; this one can be resumed", (*model).startAnew, nil},
		{"/quit", "", "Quit; the session can be resumed", plain((*model).quit), nil},
	}
}

var commandForm = lazy.Regexp(`^/[A-Za-z]+$`)

// runSlashCommand reports false for text that only starts with a slash, such as a sentence about a path.
func (m *model) runSlashCommand(text string) bool {
	name := strings.Fields(text)[0]
	argument := strings.TrimSpace(text[len(name):])
	if c, known := commandNamed(name); known && (argument == "" || c.argument != "") {
		c.do(m, argument)
		return true
	}
	if !commandForm().MatchString(text) {
		return false
	}
	m.refuse(text, locale.F("There is no command %s. Type / to list them.", text))
	return true
}
