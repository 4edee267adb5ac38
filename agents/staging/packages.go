package staging

import (
	"os"
	"path/filepath"

	"teamtui/exec/workspace"
)

// hasPackageProgram looks where npx does, which in a monorepo is also above the workspace.
func hasPackageProgram(w *workspace.Workspace, name string) bool {
	top, _ := workspace.Repository(w.Dir())
	for dir := w.Dir(); name == filepath.Base(name); dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, "node_modules", ".bin", name)); err == nil && !info.IsDir() {
			return true
		} else if top == "" || dir == top {
			break
		}
	}
	return false
}
