package staging

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/reply"
	"teamtui/agents/tool"
	"teamtui/exec/profile"
	"teamtui/exec/project"
	"teamtui/exec/workspace"
	"teamtui/internal/phrase"
)

const (
	maxMapBytes   = 4 << 10
	maxShownBytes = 32 << 10
	maxShownFiles = 6
	maxDataFiles  = 200
)

// Survey does the work of engine.Survey: a bounded map of the files, the
// project's instructions, and the files that the request names.
func Survey(w *workspace.Workspace, work engine.Survey, around brief.Surroundings) engine.Surveyed {
	files := w.Files()
	overview := engine.Overview{Files: len(files), Shown: map[string]string{}, Instructions: phrase.Paragraphs(projectInstructions(w)...)}
	var data []string
	if work.Data {
		data = dataFiles(w, work.Request)
	}
	if len(files)+len(work.Attached)+len(data) == 0 {
		overview.Text = phrase.Paragraphs(brief.EmptyWorkspace(around), overview.Instructions)
		return engine.Surveyed{Work: work.Work, Overview: overview}
	}
	overview.Suites, overview.Tools = project.Suites(files, Reader(w)), project.Tools(files, Reader(w))
	overview.Pages = slices.ContainsFunc(files, project.IsPage)
	var suites []string
	for _, suite := range overview.Suites {
		suites = append(suites, suite.Script)
	}
	if len(suites) > 0 {
		overview.Tests = suites[0]
	}
	if overview.Data = data[:min(len(data), maxDataFiles)]; len(data) > 0 {
		overview.Instructions = brief.WithDataProfile(overview.Instructions, profile.Describe(w.Dir(), data))
	}
	shown, room := slices.Clone(work.Attached), maxShownBytes
	for _, name := range named(files, work.Request) {
		isShown := slices.ContainsFunc(shown, func(file reply.File) bool { return file.Path == name })
		if len(shown) >= maxShownFiles {
			break
		} else if content, found := Reader(w)(name); found && !isShown && !slices.Contains(data, name) && len(content) <= room {
			shown, room = append(shown, reply.File{Path: name, Content: content}), room-len(content)
		}
	}
	for _, file := range shown {
		overview.Shown[file.Path] = file.Content
	}
	overview.FileMap = tool.FileMap(files, maxMapBytes)
	overview.Text = brief.Survey{
		Surroundings: around, FileMap: overview.FileMap, Suites: suites, Instructions: overview.Instructions,
	}.Text()
	nested := nestedInstructions(w, slices.Collect(maps.Keys(overview.Shown)), Reader(w))
	overview.Named = phrase.Paragraphs(append(nested, reply.Format("", shown, nil))...)
	return engine.Surveyed{Work: work.Work, Overview: overview}
}

// dataFiles includes ignored ones, as data often is. Those that the request names come first.
func dataFiles(w *workspace.Workspace, request string) []string {
	entries, _ := w.Entries()
	var files []string
	for _, entry := range entries {
		if !entry.Closed && entry.Mode.IsRegular() && profile.IsData(entry.Path) {
			if _, err := w.Resolve(entry.Path); err == nil {
				files = append(files, entry.Path)
			}
		}
	}
	slices.Sort(files)
	first := named(files, request)
	return append(first, slices.DeleteFunc(files, func(file string) bool { return slices.Contains(first, file) })...)
}

// named finds the files that a request mentions by path or name, or in the top folder by name without extension.
func named(files []string, request string) []string {
	words := map[string]bool{}
	isSeparator := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/", r)
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(request), isSeparator) {
		words[strings.TrimPrefix(strings.TrimRight(word, "."), "./")] = true
	}
	found := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		file = strings.ToLower(file)
		hasOtherLetters := strings.ContainsFunc(file, isSeparator)
		return !words[path.Base(file)] && !words[file] && !words[strings.TrimSuffix(file, path.Ext(file))] &&
			(!hasOtherLetters || !strings.Contains(strings.ToLower(request), path.Base(file)))
	})
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return found
}
