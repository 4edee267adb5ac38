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
	"teamtui/internal/phrase"
	"teamtui/internal/typed"
)

var (
	// Chinese follows a name with no space, and a screenshot's name has spaces, so a name ends with its extension.
	extension = lazy.Regexp(`\.\w+`)
	// mayBeProse finds where the name of a role or of another file may end, and the end of a name such as 首页@2x.png.
	mayBeProse = lazy.Regexp(`\s|\w[^\x00-\x7f]|^[\d.]+x\.`)
)

// mostTypedLines is the length past which a message is taken to hold text that another wrote.
const mostTypedLines = 5

// Pictures reads those that a message names as @path, or as @"a path", outside its fenced blocks.
// In a short message they may lie outside the workspace, as a screenshot mostly does, and one that is missing is an error.
func Pictures(w *workspace.Workspace, message string, roles []string) (pictures []picture.Picture, err error) {
	message = unfenced(message)
	isTyped := strings.Count(strings.TrimSpace(message), "\n") < mostTypedLines
	for start := range mentionStarts(message) {
		written, isCertain := pictureNamedBy(message[start:])
		if written == "" {
			continue
		}
		parts, err := attachedPicture(w, written, isTyped)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if isTyped && isCertain && !mayBeMeantOtherwise(written, roles) {
				return nil, locale.Errorf("there is no picture %s; correct its path, or name it without the @", written)
			}
		case err != nil:
			return nil, locale.Errorf("cannot attach it: %w", err)
		case !slices.ContainsFunc(pictures, func(other picture.Picture) bool { return other.ID == parts[0].ID }):
			pictures = append(pictures, parts...)
		}
		if len(pictures) > picture.MaxAtOnce {
			return nil, locale.Errorf("a message can have %d pictures; send the others in the next", picture.MaxAtOnce)
		}
	}
	return pictures, nil
}

// unfenced leaves out fenced blocks, such as that of a command's output.
func unfenced(message string) string {
	var prose strings.Builder
	var fence phrase.Fence
	for line := range strings.Lines(message) {
		if !fence.Turns(line) && !fence.IsOpen() {
			prose.WriteString(line)
		}
	}
	return prose.String()
}

// mayBeMeantOtherwise is true of words for a role, and of an import such as @/assets/logo.png.
func mayBeMeantOtherwise(name string, roles []string) bool {
	_, err := os.Stat(filepath.Dir(name))
	isAlias := filepath.IsAbs(name) && (err != nil || filepath.Dir(name) == "/")
	return isAlias || slices.ContainsFunc(roles, func(role string) bool { return strings.HasPrefix(name, role) })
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

// WithoutOutsidePictures takes the @ from each picture outside the workspace that pasted text would attach, and names them.
// Another may have written that text, and must not choose which of the human's files reach a model.
func WithoutOutsidePictures(pasted, workspaceDir string) (text string, names []string) {
	var kept strings.Builder
	copied := 0
	for start := range mentionStarts(pasted) {
		written, _ := pictureNamedBy(pasted[start:])
		if written == "" || isInWorkspace(written) {
			continue
		}
		path, _ := typed.PathFrom(workspaceDir, written) // without a home there is no such file
		if _, err := os.Stat(path); err == nil {
			kept.WriteString(pasted[copied : start-1])
			copied, names = start, append(names, written)
		}
	}
	return kept.String() + pasted[copied:], names
}

func isInWorkspace(written string) bool {
	return filepath.IsLocal(written) && !strings.HasPrefix(written, "~/")
}

func attachedPicture(w *workspace.Workspace, written string, isTyped bool) ([]picture.Picture, error) {
	path, err := typed.PathFrom(w.Dir(), written)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	} else if info.Size() > picture.MaxFileSize {
		return nil, fmt.Errorf("%s: %w", written, picture.ErrTooLarge)
	}
	// A link in a repository must not lead to the human's own pictures.
	if isInWorkspace(written) {
		return workspacePicture(w, written)
	} else if !isTyped {
		return nil, locale.Errorf("%s is outside the workspace, and a long message may hold text that is not yours; send the picture in a message of up to %d lines, or copy it in",
			written, mostTypedLines)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return picture.Parts(written, file)
}

func workspacePicture(w *workspace.Workspace, written string) ([]picture.Picture, error) {
	path, err := w.Resolve(written)
	if err != nil {
		return nil, err
	}
	file, err := w.ReadUpTo(path, picture.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return picture.Parts(path, file)
}

// Picture reads a picture of the role's copy.
func (f *roleFiles) Picture(written string) ([]picture.Picture, error) {
	path, err := f.workspace.Resolve(written)
	if err != nil {
		return nil, err
	} else if f.pictures++; f.pictures > picture.MaxAtOnce {
		return nil, fmt.Errorf("you can look at %d pictures at once; read this one in your next reply", picture.MaxAtOnce)
	}
	if indexOf(*f.draft, path) < 0 && f.leftFile != nil {
		if file, isLeft, err := f.leftFile(path, picture.MaxFileSize+1); err != nil {
			return nil, err
		} else if isLeft {
			return picture.Parts(path, file)
		}
	}
	if version, isLayered := f.layered()[path]; isLayered {
		return f.layeredPicture(path, version)
	}
	return workspacePicture(f.workspace, path)
}

func (f *roleFiles) layeredPicture(path string, version patch.Version) ([]picture.Picture, error) {
	if !version.Exists {
		return nil, fs.ErrNotExist
	}
	var file bytes.Buffer
	if err := f.workspace.WriteContent(version, limited{&file}); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture.Parts(path, file.Bytes())
}

// limited refuses to hold more than a picture may have.
type limited struct{ file *bytes.Buffer }

func (l limited) Write(data []byte) (int, error) {
	if l.file.Len()+len(data) > picture.MaxFileSize {
		return 0, picture.ErrTooLarge
	}
	return l.file.Write(data)
}
