package worlds

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"sync"

	"teamtui/agents"
	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/model/client"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/agents/world/experience"
	"teamtui/agents/world/launch"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
)

// largestSeed keeps a drawn one short enough to type.
const largestSeed = 1_000_000

// keeper holds one session's world open between frames.
type keeper struct {
	host agents.Host

	mutex   sync.Mutex
	open    builtin.World
	program team.Program
}

func newExtension(host agents.Host) agents.Extension {
	k := &keeper{host: host}
	return agents.Extension{Perform: k.perform, Rest: k.rest}
}

func (k *keeper) perform(ctx context.Context, effect engine.Effect) engine.Input {
	var result engine.Input
	switch work := effect.(type) {
	case Frame:
		result = k.frame(ctx, work)
	case Call:
		reply, err := k.host.Ask(ctx, work.Role, work.Request)
		_, overflowed := errors.AsType[*client.OverflowError](err)
		if result = (Called{Work: work.Work, Reply: reply, Err: err, Overflowed: overflowed}); err == nil {
			return result // it is paid for
		}
	default:
		return nil
	}
	if ctx.Err() != nil {
		return cancelled{}
	}
	return result
}

// cancelled answers work that is wanted again, if at all, after a resume.
type cancelled struct{}

func (cancelled) Handle(*engine.Stepper) error { return engine.ErrStale }

func (k *keeper) frame(ctx context.Context, work Frame) Framed {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	result, program := Framed{Work: work.Work, Request: firstSettings(work)}, work.Program
	if program.Run != "" {
		program.Run = work.Script
	}
	if k.open == nil || k.program != program {
		k.close()
		if result.Install, result.Err = k.missing(program); result.Err != nil || result.Install.Script != "" {
			return result
		}
		if k.open, result.Err = launch.Open(k.host, program); result.Err != nil {
			return result
		}
		k.program = program
	}
	if result.Frame, result.Err = k.open.Play(ctx, result.Request); result.Err != nil {
		k.close()
		return result
	}
	result.Advice = k.usePool(work.Program, result.Frame)
	for _, share := range k.host.State().Team.StepOfKind(team.World).Seats {
		if window := k.host.Window(ctx, share.Role); window > 0 && (result.Window == 0 || window < result.Window) {
			result.Window = window
		}
	}
	return result
}

// firstSettings adds what the engine cannot know.
func firstSettings(work Frame) world.Request {
	request := work.Request
	if !work.HasSeed {
		request.Seed = rand.Int64N(largestSeed)
	}
	if request.Language == "" && (locale.IsChinese() || brief.IsChinese(request.Text)) {
		request.Language = "zh"
	} else if request.Language == "" {
		request.Language = "en"
	}
	return request
}

func (k *keeper) missing(program team.Program) (builtin.Install, error) {
	install, err := launch.Missing(k.host, program)
	if err == nil && install.Script != "" {
		err = os.MkdirAll(install.Folder, 0o700)
		install.Folder = workspace.RealPath(install.Folder)
	}
	return install, err
}

// usePool keeps the lessons of a game that has ended, and gives each seat the advice that its ask calls for.
func (k *keeper) usePool(program team.Program, frame world.Frame) map[string][]string {
	pool, advice := experience.Of(k.host.Settings.Dirs, k.host.Dir, program), map[string][]string{}
	var err error
	if frame.Result != nil {
		err = pool.Keep(frame.Lessons, k.host.Mask)
	}
	for _, ask := range frame.Ask {
		if ask.Recall != nil && err == nil {
			advice[ask.Seat], err = pool.Advice(*ask.Recall)
		}
	}
	if err != nil && (frame.Result != nil || !tableOf(k.host.State()).IsHidden) {
		k.host.Note(poolNotReached.With(notice.Plain(err.Error())))
	}
	return advice
}

func (k *keeper) rest() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.close()
}

func (k *keeper) close() {
	if k.open != nil {
		k.open.Close()
	}
	k.open = nil
}
