package town

import (
	"maps"
	"slices"
	"strings"

	"teamtui/agents/world"
	"teamtui/agents/world/town/plan"
	"teamtui/agents/world/town/townfile"
)

const (
	tick         = 30 // minutes
	betweenGates = 4 * plan.Hour
)

// How much a resident's memories matter.
const (
	sightMatters   = 1
	speechMatters  = 4
	planMatters    = 5
	thoughtMatters = 7
	newsMatters    = 8
)

func (d *day) seat(request world.Request, seats []string) (err error) {
	d.seats = seats
	d.cast, err = d.source.cast(seats)
	d.human = slices.IndexFunc(d.cast, func(r townfile.Resident) bool {
		return strings.EqualFold(r.Seat, request.Human) || strings.EqualFold(r.Name, request.Human)
	})
	return err
}

func (d *day) begin(request world.Request) error {
	extent, seats, err := d.choose(request)
	if err != nil {
		return err
	}
	if err := d.seat(request, seats); err != nil {
		return err
	}
	if len(request.Seats) == 0 {
		d.frame.Seats = seats
	}
	d.From, d.Until, d.Days = extent.From, extent.Until, extent.Days
	d.Residents = make([]resident, len(seats))
	d.introduce()
	d.wake()
	d.hearWhispers(request.Whispers)
	d.run(true)
	return nil
}

func (d *day) resume(request world.Request) error {
	if err := d.seat(request, request.Seats); err != nil {
		return err
	}
	// Moves come first: one may have been made before a whisper that arrives with it.
	d.play(request.Actions)
	d.hearWhispers(request.Whispers)
	d.run(false)
	return nil
}

// run asks whoever is due. If nobody is, the clock goes on, once in a frame so that the map shows each step.
func (d *day) run(hasTicked bool) {
	d.askThinkers()
	if !d.HaveWalked && len(d.frame.Ask) == 0 {
		d.walk()
		if hasTicked = true; d.isTimeToPause() {
			d.pause()
			return
		}
	}
	if !d.HaveMet && len(d.frame.Ask) == 0 {
		d.gather()
	}
	d.askSpeakers()
	if len(d.frame.Ask) > 0 || hasTicked {
		return
	}
	if d.tick(); d.frame.Result == nil {
		d.run(true)
	}
}

func (d *day) tick() {
	d.Now, d.HaveWalked, d.HaveMet, d.needsMap = d.Now+tick, false, false, true
	switch {
	case d.Now >= d.Until && d.Day == d.Days:
		d.frame.Result = &world.Result{Text: d.report()}
		return
	case d.Now >= d.Until:
		d.wake()
		return
	}
	for i := range d.Residents {
		r := &d.Residents[i]
		maps.DeleteFunc(r.MetAt, func(_, at int) bool { return d.Now-at >= betweenTalks })
		if i == d.human && len(r.Plan) == 0 && (d.Now-r.MovedAt >= plan.Hour || len(d.presentAt(r.Place)) == 1) {
			r.Due = idleness
		}
	}
}

func (d *day) wake() {
	d.Day, d.Now, d.needsMap = d.Day+1, d.From, true
	for i := range d.Residents {
		d.Residents[i] = resident{Place: d.cast[i].Home, Due: dawn, Weight: d.Residents[i].Weight}
	}
	if d.Days > 1 {
		d.tell(world.All(), planMatters, wordsNewDay, d.Day)
	}
}

// isTimeToPause lets a watcher whisper, or stop before more is spent. A seated human is waited for anyway.
func (d *day) isTimeToPause() bool {
	return d.human == nobody && (d.Now-d.From)%betweenGates == 0 && (d.Now == d.From || d.Until-d.Now > plan.Hour)
}

func (d *day) pause() {
	d.frame.Pause = d.time(d.Day, d.Now)
	if d.Day == 1 && d.Now == d.From {
		d.tell(world.To(), 0, wordsOpening, d.extentWords(), mostAsks*len(d.seats)*d.Days, d.seats[0])
	}
}

// walk takes each resident to where their plan has them, and shows them to those who are there.
func (d *day) walk() {
	d.HaveWalked, d.needsMap = true, true
	isStirred := make([]bool, len(d.town.Places))
	for i := range d.Residents {
		r := &d.Residents[i]
		if r.Plan = plan.Within(r.Plan, d.Now, d.Until); len(r.Plan) > 0 && r.Plan[0].At == d.Now {
			step := r.Plan[0]
			if step.Place == plan.Stay {
				step.Place = r.Place
			}
			isStirred[step.Place] = isStirred[step.Place] || step.Place != r.Place || step.Doing != r.Doing
			r.Place, r.Doing, r.Plan = step.Place, step.Doing, r.Plan[1:]
		}
	}
	for place := range d.town.Places {
		if present := d.presentAt(place); isStirred[place] && (len(present) > 1 || present[0] == d.human) {
			d.show(place, present)
		}
	}
}

func (d *day) show(place int, present []int) {
	var sights []string
	for _, i := range present {
		if doing := d.Residents[i].Doing; doing != "" {
			sights = append(sights, d.say(wordsDoing, d.seats[i], doing))
		} else {
			sights = append(sights, d.seats[i])
		}
	}
	d.tell(d.audience(present...), sightMatters, wordsSight, plan.Clock(d.Now), d.town.Places[place].Name, d.list(sights))
}

func (d *day) presentAt(place int) (present []int) {
	for i, r := range d.Residents {
		if r.Place == place {
			present = append(present, i)
		}
	}
	return present
}
