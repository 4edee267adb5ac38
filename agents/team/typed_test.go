package team

import "testing"

func TestCurlyQuotesCountAsQuotes(t *testing.T) {
	equal(t, valid(t, "extends: “pair”\nroles: [{name: ‘dev’, model: “big”}]"), valid(t, "extends: pair\nroles: [{name: dev, model: big}]"))
	equal(t, valid(t, "extends: pair\nabout: “One” or “two”").About, "“One” or “two”")

	folders := newFolders(t)
	write(t, folders.Workspace, "theirs.yaml", "extends: solo\nroles:\n- name: engineer\n  tools: “mcp:db”")
	_, err := Load("theirs", folders)
	fails(t, err, "cannot start mcp:db")
}

func TestASlipThatIsHardToSeeIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\nextends: pair\n```":                       ":1: this line is a code fence",
		"extends:\u00a0pair\nabout: a":                      ":1: this line has a no-break",
		"extends: pair\nroles:\n- name: dev\n\u3000goal: a": ":4: this line has a no-break",
		"extends: pair\nroles:\n- name: dev\n  goal：写代码\n":  ":4: this line has a full-width colon",
	} {
		_, err := loadText(t, text)
		fails(t, err, want)
	}
}
