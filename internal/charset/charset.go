// Package charset guesses the encoding of text that is not Unicode and does not say what it is.
package charset

import (
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// Guess chooses between what Chinese and western Windows save. Either way ASCII comes out right.
func Guess(data []byte) (e encoding.Encoding, name string) {
	if hasHighBytesInPairs(data) {
		return simplifiedchinese.GB18030, "GB18030"
	}
	return charmap.Windows1252, "Windows-1252"
}

// hasHighBytesInPairs tells Chinese from a western language, whose accented letters mostly stand alone.
func hasHighBytesInPairs(data []byte) bool {
	pairs, singles := 0, 0
	for i := 0; i < len(data); i++ {
		if data[i] < utf8.RuneSelf {
			continue
		}
		if i++; i < len(data) && data[i] >= utf8.RuneSelf {
			pairs++
		} else {
			singles++
		}
	}
	return pairs > singles
}
