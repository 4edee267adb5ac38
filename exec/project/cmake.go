package project

import (
	"path"
	"slices"

	"teamtui/exec/script"
	"teamtui/internal/lazy"
)

const cmakeLists = "CMakeLists.txt"

var cmake = language{
	name: "cmake", manifests: []string{cmakeLists}, extensions: []string{".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".cxx", ".hxx"},
	isPart: func(_ folder, parent *unit) bool { return parent.has(cmakeLists) }, tests: cmakeTests,
}

var enablesTesting = lazy.Regexp(`(?im)^\s*(?:enable_testing\s*\(|include\s*\(\s*CTest\b)`)

// cmakeTests builds outside the sources, so that no build folder of the human's is used or left behind.
func cmakeTests(u *unit) string {
	if !u.has(cmakeLists) {
		return ""
	}
	// ctest finds tests only from the folder that enables them.
	lists := slices.DeleteFunc(slices.Clone(u.files), func(file string) bool { return path.Base(file) != cmakeLists })
	slices.SortStableFunc(lists, shallowFirst)
	for _, list := range lists[:min(len(lists), maxTestsRead)] {
		if enablesTesting().MatchString(u.text(list)) {
			from := `"$build"`
			if list != cmakeLists {
				from += "/" + script.Quote(path.Dir(list))
			}
			return "build=$(mktemp -d)\ncmake -S . -B \"$build\"\ncmake --build \"$build\" -j 4\nctest --test-dir " + from + " --output-on-failure"
		}
	}
	return ""
}
