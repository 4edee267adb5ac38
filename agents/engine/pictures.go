package engine

import (
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/picture"
)

// A picture's file is stored once, and other events name it by its ID. The human's words carry
// a label for each of their pictures, so a role gets one exactly where it gets those words.

const (
	maxScreenshots = 6
	// maxPicturesInTalk keeps a request small. Each picture is at most 1 MB.
	maxPicturesInTalk = 12
)

var (
	picturesLeftOut = notice.Define("pictures_left_out", "Old pictures were left out of the conversation. Those that you gave for this request stay.")
	picturesUnseen  = notice.Define("pictures_unseen",
		"%s is not known to take pictures, so it is told only that there is one. Choose another with /model, or set images: true for it in config.yaml.")
)

// PictureFile is the content of a picture.
type PictureFile struct {
	ID   string `json:"id"`
	Data []byte `json:"data"`
}

type pictureStored PictureFile

func (e pictureStored) Apply(s *State) { s.Pictures = append(s.Pictures, PictureFile(e)) }

// StorePictures must come before any event that holds one of them.
func (st *Stepper) StorePictures(pictures []picture.Picture) {
	for _, p := range pictures {
		if st.fileOf(p.ID) == nil {
			st.Emit(pictureStored{p.ID, p.Data})
		}
	}
}

func (s *State) fileOf(id string) []byte {
	if i := slices.IndexFunc(s.Pictures, func(file PictureFile) bool { return file.ID == id }); i >= 0 {
		return s.Pictures[i].Data
	}
	return nil
}

func (s *State) filesOf(ids []string) (files [][]byte) {
	for _, id := range ids {
		files = append(files, s.fileOf(id))
	}
	return files
}

// WithData gives the pictures of an event their files again.
func (s *State) WithData(pictures []picture.Picture) (whole []picture.Picture) {
	for _, p := range pictures {
		p.Data = s.fileOf(p.ID)
		whole = append(whole, p)
	}
	return whole
}

// picturesIn lists the stored pictures whose labels are in some texts.
func (s *State) picturesIn(texts ...string) []string {
	return slices.DeleteFunc(brief.Labelled(texts...), func(id string) bool { return s.fileOf(id) == nil })
}

// withPictures adds a tool's pictures to its answer.
func (st *Stepper) withPictures(step team.Step, answer Answer) Answer {
	st.RecordScreenshots(step, answer.Pictures...)
	answer.Text = brief.WithPictures(answer.Text, answer.Pictures)
	return answer
}

// Shot is a picture that a step took, and the moment at which it did.
type Shot struct {
	picture.Picture
	Step  string
	Taken int
	Draft []patch.Change // what the step's copy had that the workspace had not
}

// RecordScreenshots stores pictures, and keeps for acceptance each screenshot, and each reference
// whose site the human has named. One replaces an earlier one of its name.
func (st *Stepper) RecordScreenshots(step team.Step, pictures ...picture.Picture) {
	st.StorePictures(pictures)
	pictures = slices.DeleteFunc(slices.Clone(pictures), func(p picture.Picture) bool {
		return p.Kind == "" || p.Kind == picture.Reference && !st.wasNamed(p.Site())
	})
	if len(pictures) > 0 {
		st.Emit(screenshotsTaken{Step: step.Name, Pictures: pictures})
		st.RefreshAcceptance()
	}
}

func (s *State) wasNamed(site string) bool {
	return site != "" && slices.ContainsFunc(s.EntriesSince(s.Job.ID), func(entry Entry) bool {
		return entry.Kind == HumanEntry && strings.Contains(strings.ToLower(entry.Text), site)
	})
}

type screenshotsTaken struct {
	Step     string            `json:"step"`
	Pictures []picture.Picture `json:"pictures"`
}

func (e screenshotsTaken) Apply(s *State) {
	var draft []patch.Change
	if p := s.Steps[e.Step]; p != nil {
		draft = p.Draft.Changes
	}
	for _, p := range s.WithData(e.Pictures) {
		shots := &s.Job.Screenshots
		if p.Kind == picture.Reference {
			shots = &s.Job.References
		}
		kept := slices.DeleteFunc(slices.Clone(*shots), func(old Shot) bool { return old.Name == p.Name })
		kept = append(kept, Shot{p, team.BaseOf(e.Step), s.Seq, draft})
		*shots = kept[max(len(kept)-maxScreenshots, 0):]
	}
}

// addPictures gives the evidence what the human showed, the latest message first, or named, and what the result last looked like.
func (s *State) addPictures(e *record.Evidence) {
	for _, entry := range slices.Backward(s.EntriesSince(s.Job.ID)) {
		for _, p := range entry.Pictures {
			isNew := !slices.ContainsFunc(e.References, func(other picture.Picture) bool { return other.ID == p.ID })
			if entry.Kind == HumanEntry && isNew {
				e.References = append(e.References, p)
			}
		}
	}
	for _, shot := range s.Job.References {
		e.References = append(e.References, shot.Picture)
	}
	humanEdited := slices.ContainsFunc(e.Checks, func(check record.CheckResult) bool { return check.Result == record.Stale })
	for _, shot := range s.Job.Screenshots {
		shown := patch.ByPath(shot.Draft)
		isNotShown := func(change patch.Change) bool {
			drafted, isDrafted := shown[change.Path]
			return !s.IsTestFile(change.Path) && (!isDrafted || drafted.New() != change.New())
		}
		outdated := humanEdited || slices.ContainsFunc(s.ChangesSince(shot.Taken), isNotShown)
		e.Screenshots = append(e.Screenshots, record.Screenshot{Picture: shot.Picture, Outdated: outdated})
	}
}

// Pictures lists those that go with the request: its own, and the screenshots of a site that it names.
func (h History) Pictures() []picture.Picture {
	if h.Request() == "" {
		return nil
	}
	pictures := slices.Clip(h.state.Job.Pictures)
	for _, shot := range h.state.Job.References {
		if h.maySee(shot.Step) {
			pictures = append(pictures, shot.Picture)
		}
	}
	return pictures
}

// neededPictures are those of the request and of the human's words since.
func (h History) neededPictures() []picture.Picture {
	pictures := h.Pictures()
	for _, entry := range h.Said() {
		pictures = append(pictures, entry.Pictures...)
	}
	return pictures
}

// maskPictures takes the old ones out of a role's conversation, if so many messages have some, and reports whether it did.
func (st *Stepper) maskPictures(step team.Step, least int) bool {
	old := brief.OldPictures(st.Roles[step.Role].Messages, st.History(step).neededPictures())
	if len(old) < least {
		return false
	}
	st.Emit(picturesMasked{Role: step.Role, Messages: old, Note: brief.PictureIsMasked})
	st.Notify(step, picturesLeftOut.With())
	return true
}

// limitPictures masks many at once and then none for a while, so that prompt caches mostly hit.
func (st *Stepper) limitPictures(step team.Step) {
	const leastAtOnce = 3
	count := 0
	for _, message := range st.Roles[step.Role].Messages {
		count += len(message.Images)
	}
	if count > maxPicturesInTalk {
		st.maskPictures(step, leastAtOnce)
	}
}

type picturesMasked struct {
	Role     string `json:"role"`
	Messages []int  `json:"messages"`
	Note     string `json:"note"`
}

func (e picturesMasked) Apply(s *State) {
	c := s.Roles[e.Role]
	c.Messages = slices.Clone(c.Messages)
	for _, i := range e.Messages {
		c.Messages[i].Content, c.Messages[i].Images = c.Messages[i].Content+"\n"+e.Note, nil
	}
}

// detachPictures readies messages for an event. It takes out the pictures that are stored already, and gives their IDs by message.
func (s *State) detachPictures(messages []model.Message) (bare []model.Message, ids [][]string) {
	if !slices.ContainsFunc(messages, func(m model.Message) bool { return len(m.Images) > 0 }) {
		return messages, nil
	}
	bare, ids = slices.Clone(messages), make([][]string, len(messages))
	for i, message := range messages {
		bare[i].Images = nil
		for _, file := range message.Images {
			if id := picture.IDOf(file); s.fileOf(id) != nil {
				ids[i] = append(ids[i], id)
			} else {
				bare[i].Images = append(bare[i].Images, file)
			}
		}
	}
	return bare, ids
}

// attachPictures undoes detachPictures.
func (s *State) attachPictures(bare []model.Message, ids [][]string) []model.Message {
	messages := slices.Clone(bare)
	for i := range ids {
		messages[i].Images = append(s.filesOf(ids[i]), messages[i].Images...)
	}
	return messages
}

// PicturesUnseen says that a call has a new picture, and that its model takes none.
type PicturesUnseen struct{ Model string }

// Handle tells the human once for each job, and again after each of their messages that has a picture.
// Plots alone are no reason, since a role has their captions and the figures behind them.
func (in PicturesUnseen) Handle(st *Stepper) error {
	if !slices.ContainsFunc(st.EntriesSince(st.Job.ID), func(entry Entry) bool { return len(entry.Pictures) > 0 }) {
		return nil
	}
	for _, entry := range slices.Backward(st.EntriesSince(st.Job.ID)) {
		if entry.Notice.Code == picturesUnseen && entry.Notice.Args[0].Text == in.Model {
			return nil
		} else if entry.Kind == HumanEntry && len(entry.Pictures) > 0 {
			break
		}
	}
	st.Notify(team.Step{}, picturesUnseen.With(in.Model))
	return nil
}
