package notebook

import (
	"bytes"
	"fmt"
	"slices"

	"teamtui/exec/patch"
)

// SaveReport writes a page and returns its path in dir: report.html, or report-2.html and so on
// if that is another owner's or somebody has edited it.
func SaveReport(dir, owner string, page []byte) (string, error) {
	folder, err := openFolder(dir)
	if err != nil {
		return "", fmt.Errorf("save the report: %w", err)
	}
	defer folder.Close()
	name := folder.reportOf(owner)
	if err := folder.write(name, slices.Concat(page, signature(owner, page))); err != nil {
		return "", fmt.Errorf("save the report: %w", err)
	}
	return name, nil
}

// RemoveReport takes away the owner's report, unless somebody has edited it.
func RemoveReport(dir, owner string) error {
	folder, err := openFolder(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if name := folder.reportOf(owner); isSigned(folder.read(name), owner) {
		return folder.Remove(name)
	}
	return nil
}

func (f folder) reportOf(owner string) string {
	return f.choose("report", ".html", func(existing []byte) bool { return isSigned(existing, owner) })
}

// signature ends a page. It does not give the owner away.
func signature(owner string, page []byte) []byte {
	return []byte("<!-- teamtui " + patch.Hash(owner+patch.HashBytes(page)) + " -->\n")
}

func isSigned(file []byte, owner string) bool {
	end := len(file) - len(signature("", nil))
	return end >= 0 && bytes.Equal(file[end:], signature(owner, file[:end]))
}
