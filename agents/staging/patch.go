package staging

import (
	"errors"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/patchtext"
)

func (f *roleFiles) Patch(parts []patchtext.File) error {
	before := slices.Clone(*f.draft)
	for _, part := range parts {
		if err := f.patchOne(part); err != nil {
			*f.draft = before
			return err
		}
	}
	return nil
}

func (f *roleFiles) patchOne(part patchtext.File) error {
	switch part.Action {
	case patchtext.Add:
		return f.Write(part.Path, part.Content)
	case patchtext.Delete:
		return f.Delete(part.Path)
	}
	if len(part.Hunks) > 0 {
		if err := f.applyHunks(part.Path, part.Hunks); err != nil {
			return err
		}
	}
	if part.MoveTo == "" || part.MoveTo == part.Path {
		return nil
	}
	return f.Rename(part.Path, part.MoveTo)
}

func (f *roleFiles) applyHunks(path string, hunks []patchtext.Hunk) error {
	file, exists, err := f.current(path)
	if err != nil {
		return err
	} else if !exists {
		return errors.New(brief.NothingToEdit(file.Path))
	}
	for _, hunk := range hunks {
		if err := faultIn(file.Path, hunk.Old(), hunk.New()); err != nil {
			return err
		} else if err := f.numbersIn(file, hunk.New()); err != nil {
			return err
		}
	}
	// The role wrote its hunks against the masked text, in which a secret keeps its lines.
	content := f.masked(f.asWritten(file, func(wrote string) bool {
		_, err := patchtext.Apply(f.masked(wrote), hunks)
		return err == nil
	}))
	patched, err := patchtext.Apply(content, hunks)
	if miss, isMiss := errors.AsType[*patchtext.MissError](err); isMiss {
		return errors.New(brief.PatchMisses(file.Path, miss.Wanted, nearest(content, miss.Wanted)))
	} else if err != nil {
		return errors.New(brief.PatchIsUnclear(file.Path, err))
	}
	if file.After, err = f.revealed(patched, file); err != nil {
		return err
	}
	return f.put(file)
}
