package staging

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/picture"
	"teamtui/exec/workspace"
	"teamtui/internal/lazy"
	"teamtui/internal/locale"
)

var (
	// Chinese follows a name with no space, and a screenshot's name has spaces, so a name ends with its extension.
	extension = lazy.Regexp(`\.\w+`)
	// mayBeProse finds where the name of a role or of another file may end, and the end of a name such as 首页@2x.png.
	mayBeProse = lazy.Regexp(`\s|\w[^\x00-\x7f]|^[\d.]+x\.`)
)

// Pictures reads those that a message names as @path, or as @"a path". Unlike other files they may lie outside
// the workspace, as a screenshot mostly does. One that is missing is an error, unless it may be pasted code.
func Pictures(w *workspace.Workspace, message string) (pictures []picture.Picture, err error) {
	for start := range mentionStarts(message) {
		written, isCertain := pictureNamedBy(message[start:])
		if written == "" {
			continue
		}
		p, err := attachedPicture(w, written)
		switch mayBeCode := strings.HasSuffix(message[:start], "(@"); {
		case errors.Is(err, fs.ErrNotExist) && isCertain && !mayBeCode:
			return nil, locale.Errorf("there is no picture %s; correct its path, or name it without the @", written)
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, locale.Errorf("cannot attach it: %w", err)
		case slices.ContainsFunc(pictures, func(other picture.Picture) bool { return other.ID == p.ID }):
		case len(pictures) == picture.MaxAtOnce:
			return nil, locale.Errorf("a message can have %d pictures; send the others in the next", picture.MaxAtOnce)
		default:
			pictures = append(pictures, p)
		}
	}
	return pictures, nil
}

// pictureNamedBy takes what follows an @. A name that is not certain counts only if the file exists.
func pictureNamedBy(text string) (name string, isCertain bool) {
	const longestName = 255
	text, _, _ = strings.Cut(text[:min(len(text), 4*longestName)], "\n")
	text, _, _ = strings.Cut(text, " @")
	if quoted, isQuoted := strings.CutPrefix(text, `"`); isQuoted {
		if name, _, _ = strings.Cut(quoted, `"`); picture.IsFile(name) {
			return name, true
		}
		return "", false
	}
	for _, found := range extension().FindAllStringIndex(text, -1) {
		name, rest := text[:found[1]], text[found[1]:]
		next := extension().FindStringIndex(rest)
		goesOn := strings.HasPrefix(rest, "/") || next != nil && next[0] == 0
		if picture.IsFile(name) && !goesOn && len(filepath.Base(name)) <= longestName {
			return strings.ReplaceAll(name, `\ `, " "), !mayBeProse().MatchString(name)
		}
	}
	return "", false
}

func attachedPicture(w *workspace.Workspace, written string) (picture.Picture, error) {
	path := written
	if rest, isAtHome := strings.CutPrefix(path, "~/"); isAtHome {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(w.Dir(), path)
	}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrPermission) {
		return picture.Picture{}, err
	} else if err != nil || !info.Mode().IsRegular() {
		return picture.Picture{}, fs.ErrNotExist
	} else if info.Size() > picture.MaxFileSize {
		return picture.Picture{}, fmt.Errorf("%s: %w", written, picture.ErrTooLarge)
	}
	// A link in a repository must not lead to the human's own pictures.
	if filepath.IsLocal(written) && !strings.HasPrefix(written, "~/") {
		return workspacePicture(w, written)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return picture.Picture{}, err
	}
	return picture.New(written, file)
}

func workspacePicture(w *workspace.Workspace, written string) (picture.Picture, error) {
	path, err := w.Resolve(written)
	if err != nil {
		return picture.Picture{}, err
	}
	file, err := w.ReadUpTo(path, picture.MaxFileSize)
	if err != nil {
		return picture.Picture{}, err
	}
	return picture.New(path, file)
}

// Picture reads a picture of the role's copy.
func (f *roleFiles) Picture(written string) (picture.Picture, error) {
	path, err := f.workspace.Resolve(written)
	if err != nil {
		return picture.Picture{}, err
	} else if f.pictures++; f.pictures > picture.MaxAtOnce {
		return picture.Picture{}, fmt.Errorf("you can look at %d pictures at once; read this one in your next reply", picture.MaxAtOnce)
	}
	if indexOf(*f.draft, path) < 0 && f.leftFile != nil {
		if file, isLeft, err := f.leftFile(path, picture.MaxFileSize+1); err != nil {
			return picture.Picture{}, err
		} else if isLeft {
			return picture.New(path, file)
		}
	}
	if version, isLayered := f.layered()[path]; isLayered {
		return f.layeredPicture(path, version)
	}
	return workspacePicture(f.workspace, path)
}

func (f *roleFiles) layeredPicture(path string, version patch.Version) (picture.Picture, error) {
	if !version.Exists {
		return picture.Picture{}, fs.ErrNotExist
	}
	var file bytes.Buffer
	if err := f.workspace.WriteContent(version, limited{&file}); err != nil {
		return picture.Picture{}, fmt.Errorf("%s: %w", path, err)
	}
	return picture.New(path, file.Bytes())
}

// limited refuses to hold more than a picture may have.
type limited struct{ file *bytes.Buffer }

func (l limited) Write(data []byte) (int, error) {
	if l.file.Len()+len(data) > picture.MaxFileSize {
		return 0, picture.ErrTooLarge
	}
	return l.file.Write(data)
}
