package lessons

import (
	"context"
	"slices"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/memory"
	"teamtui/agents/notice"
	"teamtui/agents/team"
)

// Tokens of lessons for each role.
const lessonBudget = 400

// Remember asks for approved lessons to be kept. Remembered answers it.
type Remember struct {
	engine.Work
	Lessons []memory.Lesson
}

func remember(s *engine.State, step team.Step) engine.Effect {
	p := s.Steps[step.Name]
	return Remember{engine.Work(p.Work), lessonsIn(s, step, p.Draft.Prose)}
}

// Remembered answers Remember.
type Remembered struct {
	engine.Work
	Err error
}

func (in Remembered) Handle(st *engine.Stepper) error {
	step, err := st.Awaiting(in.ID(), remembering)
	switch {
	case err != nil:
	case in.Err != nil:
		st.Offer(step, engine.Gate{Kind: engine.HandoffGate, Held: true, Notice: lessonsNotKept.With(in.Err)})
	default:
		kept := lessonsIn(st.State, step, st.Steps[step.Name].Draft.Prose)
		st.Notify(step, lessonsKept.With(notice.Count(len(kept), "lesson")))
		st.Emit(engine.StepDropped{Step: step.Name})
	}
	return err
}

func newExtension(host agents.Host) agents.Extension {
	return agents.Extension{
		Survey: func(work engine.Survey, overview *engine.Overview) { overview.Lessons = read(host, work.Request) },
		Perform: func(_ context.Context, effect engine.Effect) engine.Input {
			if work, isOwn := effect.(Remember); isOwn {
				return Remembered{Work: work.Work, Err: store(host, work.Lessons)}
			}
			return nil
		},
	}
}

// read gives, by role, the lessons that bear on a request.
func read(host agents.Host, request string) map[string][]string {
	var roles []string
	for _, role := range host.State().Team.Roles {
		if !slices.Contains(roles, role.Base()) {
			roles = append(roles, role.Base())
		}
	}
	recalled, err := memory.Open(host.Settings.Dirs).Recall(host.Dir, request, roles, lessonBudget)
	if err != nil {
		host.Note(lessonsNotRead.With(err))
	}
	texts := map[string][]string{}
	for role, lessons := range recalled {
		for _, lesson := range lessons {
			texts[role] = append(texts[role], lesson.Text)
		}
	}
	return texts
}

func store(host agents.Host, approved []memory.Lesson) error {
	var lessons []memory.Lesson
	for _, lesson := range approved {
		lesson.Topic = host.State().Job.Title()
		if lesson.Project != "" {
			lesson.Project = host.Dir
		}
		host.Secrets.MaskAll(&lesson.Text, &lesson.Topic)
		lessons = append(lessons, lesson)
	}
	return memory.Open(host.Settings.Dirs).Add(lessons)
}
