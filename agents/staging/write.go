package staging

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// Write is for a tool's content. The reader of replies has looked for these faults in a block's.
func (f *roleFiles) Write(path, content string) error {
	file, _, err := f.current(path)
	if err == nil {
		err = faultIn(file.Path, file.After, content)
	}
	if err != nil {
		return err
	}
	return f.writeWhole(path, content)
}

func (f *roleFiles) writeWhole(path, content string) error {
	change, exists, err := f.current(path)
	if err == nil {
		content, err = f.revealed(content, change)
	}
	if err == nil {
		err = f.numbersIn(change, content)
	}
	if err != nil {
		return err
	}
	was := change
	change.After, change.Deleted = patch.InStyleOf(cmp.Or(change.After, change.Before), content), false
	known, isKnown := f.believed()[change.Path]
	changedMeanwhile := exists && !change.Created && isKnown && known != change.Before
	if changedMeanwhile && change.After != change.Before {
		merged, ok := patch.Merge(known, change.Before, patch.InStyleOf(known, content))
		if !ok || known == "" {
			f.read[change.Path] = change.Before
			return errors.New(brief.FileChangedMeanwhile(change.Path, f.masked(change.Before)))
		}
		change.After, f.merged = merged, true
	}
	if exists {
		err = f.lossIn(was, change.After)
	} else {
		err = f.misplaced(path, change)
	}
	if err != nil {
		return err
	}
	return f.put(change)
}

func (f *roleFiles) Rename(from, to string) error {
	source, err := f.movable(from)
	if err != nil {
		return err
	}
	target, taken, err := f.current(to)
	if err != nil {
		return err
	} else if taken {
		return errors.New(brief.PathIsTaken(target.Path))
	}
	if ignores := f.workspace.Ignorer(nil); !source.Created && ignores(source.Path, false) && !ignores(target.Path, false) {
		return errors.New(brief.IgnoredFileStays(source.Path))
	}
	target.After, target.AfterMode, target.Deleted, target.From = source.After, source.AfterMode, false, source.From
	if !source.Created && target.Created {
		target.From = source.Path
	}
	if err := f.put(target); err != nil {
		return err
	}
	return f.remove(source)
}

func (f *roleFiles) Delete(path string) error {
	file, err := f.movable(path)
	if err != nil {
		return err
	}
	if file.Created && indexOf(*f.draft, file.Path) < 0 {
		return errors.New(brief.FileIsOnlyInCopy(file.Path))
	}
	if known, isKnown := f.believed()[file.Path]; isKnown {
		file.Before = known // so that a later edit by the human is a conflict at the gate
	}
	return f.remove(file)
}

// movable returns a file that may be renamed or deleted.
func (f *roleFiles) movable(path string) (patch.Change, error) {
	if _, err := f.workspace.ResolveItself(path); err != nil {
		return patch.Change{}, err
	}
	file, exists, err := f.current(path)
	if err == nil && !exists {
		err = errors.New(brief.NothingToMove(file.Path))
	}
	return file, err
}

// remove stages a file's deletion, or takes it out of the draft if the role made it.
func (f *roleFiles) remove(file patch.Change) error {
	if file.Created {
		*f.draft = slices.DeleteFunc(*f.draft, func(change patch.Change) bool { return change.Path == file.Path })
		return nil
	}
	file.After, file.AfterMode, file.Deleted = "", 0, true
	return f.put(file)
}

// put adds a change to the draft, in place of an earlier one to its file.
func (f *roleFiles) put(change patch.Change) error {
	if len(change.After) > workspace.MaxFileSize || strings.Contains(change.After, "\x00") {
		return errors.New(brief.ContentIsNotText(change.Path, workspace.MaxFileSize>>20))
	}
	for _, other := range *f.draft {
		isNested := strings.HasPrefix(other.Path, change.Path+"/") || strings.HasPrefix(change.Path, other.Path+"/")
		if isNested && !other.Deleted && !change.Deleted {
			return errors.New(brief.FileInsideFile(other.Path, change.Path))
		}
	}
	if i := indexOf(*f.draft, change.Path); i >= 0 {
		(*f.draft)[i] = change
	} else {
		*f.draft = append(*f.draft, change)
	}
	return nil
}
