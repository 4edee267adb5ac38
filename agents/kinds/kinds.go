// Package kinds names the kinds of step that teamtui has. To remove one, delete its folder and its line.
package kinds

import (
	_ "teamtui/agents/kinds/cells"    // code in a live kernel
	_ "teamtui/agents/kinds/chat"     // roles that talk in turn
	_ "teamtui/agents/kinds/checks"   // tests as evidence
	_ "teamtui/agents/kinds/disputes" // a test that its reader calls wrong
	_ "teamtui/agents/kinds/format"   // the project's formatter, before a gate
	_ "teamtui/agents/kinds/lessons"  // what the team keeps for later sessions
	_ "teamtui/agents/kinds/pages"    // a browser for the checks and for roles, and the web
	_ "teamtui/agents/kinds/panel"    // candidates, a trial, votes and a pick
	_ "teamtui/agents/kinds/programs" // a terminal and a virtual display, in which roles use what was built
	_ "teamtui/agents/kinds/review"   // changes that anyone wrote, and the findings of a review
	_ "teamtui/agents/kinds/tasks"    // one step shared out among copies of its role
	_ "teamtui/agents/kinds/worlds"   // a game or a simulation, in which roles take seats
)
