package town

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"teamtui/agents/world"
	"teamtui/agents/world/town/plan"
	"teamtui/agents/world/town/townfile"
	"teamtui/agents/world/town/trace"
	"teamtui/internal/lazy"
	"teamtui/internal/locale"
)

// What is played if nobody says. A town of the user's has all its residents.
const (
	usualResidents = 5
	usualFrom      = 8 * plan.Hour
	usualUntil     = 14 * plan.Hour
)

// source is a town, and what it was read from.
type source struct {
	town   *townfile.Town
	extent townfile.Extent // by the options and the town's file
	clues  map[string]trace.Clue

	options  []byte
	files    []world.File
	language string
}

func (s *source) isOf(request world.Request) bool {
	return s.language == request.Language && bytes.Equal(s.options, request.Options) && slices.Equal(s.files, request.Files)
}

var townMention = lazy.Regexp(`(?i)(?:^|[^\w.])@"?([^@"]*?\.ya?ml)\b`)

// readSource prefers an attached town to one in the options, and that to our own.
func readSource(request world.Request) (*source, error) {
	town, extent, err := townfile.Options(request.Options)
	if err != nil {
		return nil, err
	}
	mentioned := townMention().FindStringSubmatch(request.Text)
	switch files := request.Files; {
	case len(files) > 1:
		err = locale.Errorf("%d files are attached, and a town is one; attach only that", len(files))
	case len(files) == 1:
		if town, err = townfile.Read(files[0].Path, files[0].Text); err == nil {
			town.Name = cmp.Or(town.Name, strings.TrimSuffix(path.Base(files[0].Path), path.Ext(files[0].Path)))
		}
	case mentioned != nil:
		err = locale.Errorf("%s is not attached; check its name, or copy it into this folder", mentioned[1])
	case town == nil:
		town, err = townfile.Builtin(request.Language)
		extent.Residents = cmp.Or(extent.Residents, usualResidents)
	}
	if err != nil {
		return nil, err
	}
	town.Name = cmp.Or(town.Name, wordsTheTown.In(request.Language))
	extent = extent.Or(town.Extent).Or(townfile.Extent{Residents: len(town.Residents), Days: 1})
	return &source{town, extent, map[string]trace.Clue{}, request.Options, request.Files, request.Language}, nil
}

// choose gives the extent of the play, and the seats: the team file's, or else the first residents and the human's.
func (s *source) choose(request world.Request) (extent townfile.Extent, seats []string, err error) {
	if extent, err = townfile.Asked(request.Text, s.extent); err != nil {
		return extent, nil, err
	}
	if extent, seats = extent.Or(townfile.Extent{From: usualFrom, Until: usualUntil}), s.town.Seats(); len(request.Seats) > 0 {
		return extent, request.Seats, nil
	}
	if extent.Residents < 0 {
		extent.Residents = len(seats)
	}
	if extent.Residents < 2 || extent.Residents > len(seats) {
		return extent, nil, locale.Errorf("this town plays with 2 to %d residents, not %d; ask for another number", len(seats), extent.Residents)
	}
	human := s.town.Find(request.Human)
	if request.Human != "" && human < 0 {
		return extent, nil, locale.Errorf("%q is not a resident; start again, with one of these for --seat: %s", request.Human, strings.Join(seats, ", "))
	}
	if human >= extent.Residents {
		seats[extent.Residents-1] = seats[human]
	}
	return extent, seats[:extent.Residents], nil
}

// cast finds the resident of each seat.
func (s *source) cast(seats []string) (cast []townfile.Resident, err error) {
	for _, seat := range seats {
		found := s.town.Find(seat)
		if found < 0 {
			return nil, locale.Errorf("no resident is called %q; give the role 0 seats in the team file, and the town names them", seat)
		}
		cast = append(cast, s.town.Residents[found])
	}
	return cast, nil
}
