package secret

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"teamtui/internal/lazy"
)

const (
	shortestRemembered = 128 // a shorter text is scanned faster than it is looked up
	mostRemembered     = 1 << 16
)

// span is a part of a text, and the secret that it is all or a piece of.
type span struct {
	start, end int
	of         *secret
}

// place is a part of a text, and what stands for it.
type place struct {
	start, end int
	mask       string
}

type digest struct {
	hash uint64
	size int
}

// scan is what a text holds. A conversation is sent again with every call, and must not be scanned again.
type scan struct {
	byForm  []span
	known   []span
	version int // of the index, when known was filled; 0 is an empty one
}

var seed = sync.OnceValue(maphash.MakeSeed)

// discover finds the secrets that their form gives away, and makes them known.
func (v *Vault) discover(text string) (digest, scan) {
	id := digest{maphash.String(seed(), text), len(text)}
	v.mu.Lock()
	result, isScanned := v.scans[id]
	v.mu.Unlock()
	if isScanned {
		return id, result
	}
	plain := withoutColours(text)
	spans := findByForm(plain.text) // the slow part, so outside the lock
	v.mu.Lock()
	defer v.mu.Unlock()
	for i, s := range spans {
		value := plain.text[s.start:s.end]
		spans[i].of = v.add(secret{Value: value, Everywhere: isDistinctive(value)})
	}
	result.byForm = plain.inOriginal(spans)
	v.remember(id, result)
	return id, result
}

func (v *Vault) remember(id digest, result scan) {
	if len(v.scans) >= mostRemembered {
		clear(v.scans)
	}
	if id.size >= shortestRemembered {
		v.scans[id] = result
	}
}

// places lists what is masked in text, in order and without overlaps.
func (v *Vault) places(text string) []place {
	id, result := v.discover(text)
	v.mu.Lock()
	defer v.mu.Unlock()
	if result.version != v.known.version {
		plain := withoutColours(text)
		result.known, result.version = plain.inOriginal(v.known.find(plain.text)), v.known.version
		v.remember(id, result)
	}
	spans := outsideMasks(text, slices.Concat(result.byForm, result.known))
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var places []place
	for len(spans) > 0 {
		start, end, isPrivate := spans[0].start, spans[0].end, false
		for ; len(spans) > 0 && spans[0].start < end; spans = spans[1:] {
			end, isPrivate = max(end, spans[0].end), isPrivate || spans[0].of.Private
			v.maskOf(spans[0].of) // so that the whole is saved with its piece, and known after a resume
		}
		places = append(places, place{start, end, v.maskOf(v.add(secret{Value: text[start:end], Private: isPrivate}))})
	}
	return places
}

// outsideMasks cuts the masks that a text already holds out of spans, since a model quotes them.
func outsideMasks(text string, spans []span) []span {
	if len(spans) == 0 || !strings.Contains(text, maskOpening) {
		return spans
	}
	masks := maskForm().FindAllStringIndex(text, -1)
	var outside []span
	for _, s := range spans {
		i, _ := slices.BinarySearchFunc(masks, s.start+1, func(mask []int, at int) int { return mask[1] - at })
		for ; i < len(masks) && masks[i][0] < s.end; i++ {
			if s.start < masks[i][0] {
				outside = append(outside, span{s.start, masks[i][0], s.of})
			}
			s.start = masks[i][1]
		}
		if s.start < s.end {
			outside = append(outside, s)
		}
	}
	return outside
}

var colour = lazy.Regexp(`\x1b\[[0-9;:]*[mK]`)

// uncoloured is a text without its colours, which grep puts in the middle of a value.
type uncoloured struct {
	text    string
	at      []int // where in text each colour was
	removed []int // the size of all colours up to and with that one
}

func withoutColours(text string) uncoloured {
	if !strings.Contains(text, "\x1b") {
		return uncoloured{text: text}
	}
	var u uncoloured
	var plain strings.Builder
	copied := 0
	for _, match := range colour().FindAllStringIndex(text, -1) {
		plain.WriteString(text[copied:match[0]])
		copied = match[1]
		u.at, u.removed = append(u.at, plain.Len()), append(u.removed, copied-plain.Len())
	}
	u.text = plain.String() + text[copied:]
	return u
}

func (u uncoloured) inOriginal(spans []span) []span {
	original := func(at int) int {
		if before, _ := slices.BinarySearch(u.at, at+1); before > 0 {
			return at + u.removed[before-1]
		}
		return at
	}
	for i, s := range spans {
		spans[i].start, spans[i].end = original(s.start), original(s.end-1)+1
	}
	return spans
}
