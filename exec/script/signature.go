package script

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"teamtui/internal/lazy"
)

// noise is what differs between two runs of the same failure.
var noise = lazy.Regexp(strings.Join([]string{
	`(?:/private)?(?:/tmp|/var/tmp|/var/folders)/[^\s"':,)]*`,
	`\d{4}[-/]\d\d[-/]\d\d|\d+:\d\d:\d\d(?:[.,]\d+)?`,
	`\b\d+(?:\.\d+)? ?(?:[nµum]?s|seconds?)\b|duration_ms:? [\d.]+|"Elapsed":[\d.]+|\(cached\)`,
	`0x[0-9a-fA-F]{6,}|\bid='\d+'`,
	`\b(?:goroutine|pid|PID|seed)[ =:]+\d+|' \(\d+\) panicked`,
	`(?:localhost|127\.0\.0\.1):\d+`,
	`\bline \d+|\.[a-z]{1,4}(?::\d+)+`, // a fix that does not help still moves lines
	`={3,}|-{3,}|_{3,}`,                // rules are padded around timings
}, "|"))

// Signature returns a digest of a failure that stays the same when only
// timings, addresses, line numbers or temp paths differ.
func Signature(output string) string {
	words := strings.Fields(noise().ReplaceAllString(output, " "))
	sum := sha256.Sum256([]byte(strings.Join(words, " ")))
	return hex.EncodeToString(sum[:8])
}
