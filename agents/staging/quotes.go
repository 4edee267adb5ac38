package staging

import "slices"

// findQuotes notes the findings that quote a line of the files, as they are without what the role's own commands did.
func (s *stager) findQuotes() {
	s.result.Draft.Quoting = nil
	for i, finding := range s.Findings {
		isQuoted := func(name string) bool {
			path, err := s.files.workspace.Resolve(name)
			if err != nil {
				return false
			}
			quoting := finding
			if name != finding.Path { // a command is a quote only of the script that the finding is about
				quoting.Command = ""
			}
			file, err := s.files.beneathDraft(path)
			return err == nil && quoting.QuotesLineOf(file.After)
		}
		if slices.ContainsFunc(slices.Concat(finding.Files(), s.Changed), isQuoted) {
			s.result.Draft.Quoting = append(s.result.Draft.Quoting, i)
		}
	}
}
