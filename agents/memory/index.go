package memory

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"teamtui/agents/retrieval"
)

// standing is the term of the lessons that hold for all work in their project. No text yields it.
const standing = "!"

// posting says that a lesson has a term. It holds all that ranking needs, so that a
// recall decodes only the lessons that it gives. Its key ends with the lesson's id.
type posting struct {
	role       uint32
	day        uint32 // of the last update, since 1970
	importance uint8
	length     uint8 // the lesson's count of terms
	inText     uint8 // 1, or 0 for a term of the topic alone
}

func (p posting) encode() []byte {
	return append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, p.role), p.day), p.importance, p.length, p.inText)
}

func decodePosting(b []byte) posting {
	return posting{binary.BigEndian.Uint32(b), binary.BigEndian.Uint32(b[4:]), b[8], b[9], b[10]}
}

// roleCode is 0 for every role.
func roleCode(role string) uint32 { return crc32.ChecksumIEEE([]byte(strings.ToLower(role))) }

func idKey(id int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(id)) }

func idOf(key []byte) int { return int(binary.BigEndian.Uint64(key[len(key)-8:])) }

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return string(sum[:12])
}

func termPrefix(project, term string) string { return "t" + digest(project, term) }

// twinKey is shared by lessons that say the same to the same role in the same scope.
func twinKey(l Lesson) string {
	return "w" + digest(l.Project, strings.ToLower(l.Role), retrieval.Wording(l.Text))
}

// entries returns all that the index holds for a lesson.
func entries(l Lesson) map[string][]byte {
	text := retrieval.Terms(l.Text)
	all := append(retrieval.Terms(l.Topic), text...)
	p := posting{role: roleCode(l.Role), day: uint32(max(l.Updated.Unix(), 0) / secondsADay), importance: uint8(l.Importance), length: uint8(min(len(all), 255))}
	if l.Project != "" && l.Importance == topImportance {
		all = append(all, standing)
	}
	found := map[string][]byte{twinKey(l): idKey(l.ID)}
	for _, term := range all {
		if p.inText = 0; slices.Contains(text, term) {
			p.inText = 1
		}
		found[termPrefix(l.Project, term)+string(idKey(l.ID))] = p.encode()
	}
	return found
}
