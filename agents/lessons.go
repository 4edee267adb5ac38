package agents

import (
	"teamtui/agents/engine"
	"teamtui/agents/memory"
	"teamtui/agents/staging"
	"teamtui/exec/kernel"
)

// Tokens of lessons for each role.
const lessonBudget = 400

// Memory holds the lessons of all sessions.
func (r *Runner) Memory() *memory.Store { return memory.Open(r.settings.Dirs) }

func (r *Runner) survey(work engine.Survey) engine.Surveyed {
	surveyed := staging.Survey(r.workspace, work)
	surveyed.Overview.Toolbox = !r.toolbox().Empty()
	surveyed.Overview.NoKernel = work.Data && !kernel.Installed(r.sandbox)
	var roles []string
	for _, role := range r.State().Team.Roles {
		if role.Like == "" {
			roles = append(roles, role.Name)
		}
	}
	recalled, err := r.Memory().Recall(r.workspace.Dir(), work.Request, roles, lessonBudget)
	if err != nil {
		_ = r.Send(engine.Note{Text: "The team works without its lessons: " + err.Error()})
	}
	surveyed.Overview.Lessons = map[string][]string{}
	for role, lessons := range recalled {
		for _, lesson := range lessons {
			surveyed.Overview.Lessons[role] = append(surveyed.Overview.Lessons[role], lesson.Text)
		}
	}
	return surveyed
}

func (r *Runner) remember(work engine.Remember) engine.Remembered {
	var lessons []memory.Lesson
	for _, lesson := range work.Lessons {
		if lesson.Topic = r.State().Job.Title(); lesson.Project != "" {
			lesson.Project = r.workspace.Dir()
		}
		r.secrets.MaskAll(&lesson.Text, &lesson.Topic)
		lessons = append(lessons, lesson)
	}
	return engine.Remembered{Work: work.Work, Err: r.Memory().Add(lessons)}
}
