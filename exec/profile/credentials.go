package profile

import "teamtui/exec/secret"

const hidden = "(hidden)"

// hideNamedValues blanks the second cell of a row such as api_key,… in a table of settings.
func (t *table) hideNamedValues() {
	const widestSettings = 3 // a name, a value and a note
	if len(t.columns) > widestSettings {
		return
	}
	for _, row := range t.rows {
		if len(row) > 1 && len(row[0]) <= valueBudget && !isValue(row[1]) && secret.NamesCredential(row[0]) {
			row[1] = hidden
		}
	}
}

// hideCredentials follows examine, since the call must still read such columns rightly.
func (t *table) hideCredentials() {
	for _, c := range t.columns {
		if !secret.NamesCredential(c.name) {
			continue
		}
		c.summary = "named for a credential, so no value is shown"
		for _, row := range t.rows {
			if c.index < len(row) && !isSpace(row[c.index]) {
				row[c.index] = hidden
			}
		}
	}
}

// harmless ends a text before its first secret. Once the text is cut short, nothing could tell that it holds one.
func harmless(text string) string {
	const longestShown = 4 << 10
	text = text[:min(len(text), longestShown)]
	if start := secret.Start(text); start >= 0 {
		return text[:start] + hidden
	}
	return text
}
