package agents

import (
	"io"
	"sync"

	"teamtui/agents/brief"
	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/exec/workspace"
)

// revealed puts back the secrets whose masks a command wrote. It leaves a file out, and says why,
// where that cannot be, or where the file would carry a private value into the repository.
func revealed(vault *secret.Vault, w *workspace.Workspace, written []patch.Change) (changes []patch.Change, refusals []string) {
	// A value may move between the files that are not ignored.
	allowed := sync.OnceValue(func() secret.Carried {
		var earlier []secret.Content
		for _, change := range written {
			if !change.Ignored {
				earlier = append(earlier, contentOf(w, change.Old()))
			}
		}
		carried, _ := vault.CarriedBy(earlier...) // what cannot be read allows nothing
		return carried
	})
	for _, change := range written {
		change, err := unmasked(vault, w, change)
		if err == nil && !change.Ignored {
			var carried secret.Carried
			if carried, err = vault.CarriedBy(contentOf(w, change.New())); len(carried) > 0 {
				err = carried.Beyond(allowed())
			}
		}
		if err != nil {
			refusals = append(refusals, brief.ChangeLeftOut(change.Path, err))
		} else if change.Old() != change.New() {
			changes = append(changes, change)
		}
	}
	return changes, refusals
}

func unmasked(vault *secret.Vault, w *workspace.Workspace, change patch.Change) (_ patch.Change, err error) {
	if text, isText := w.Text(change.New()); isText && secret.HasMask(text) {
		existing, _ := w.Text(change.Old())
		change.After, err = vault.Reveal(text, existing)
		change.AfterBlob = ""
	}
	return change, err
}

func contentOf(w *workspace.Workspace, v patch.Version) secret.Content {
	return func(to io.Writer) error { return w.WriteContent(v, to) }
}
