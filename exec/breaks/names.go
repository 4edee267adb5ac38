package breaks

import "teamtui/exec/source"

// names is what can be guessed of a file's variables, with no regard for their scopes.
type names struct {
	uses     map[string]int
	first    map[local]int     // the token at which a function first has a name
	types    map[string]string // the word that stands for its type where it is declared
	unfilled map[string]bool   // declared with no value
	defined  map[string]bool   // by def or class
}

type local struct {
	function *source.Function
	name     string
}

const (
	textTypes   = "string String str"
	numberTypes = "int long short float double size_t unsigned int32 int64 uint uint32 uint64 float32 float64 " +
		"int32_t int64_t uint32_t uint64_t i32 i64 u32 u64 usize isize f32 f64 Int Long Double number"
	truthTypes = "bool boolean Bool Boolean"
)

func namesOf(f *source.File) names {
	n := names{map[string]int{}, map[local]int{}, map[string]string{}, map[string]bool{}, map[string]bool{}}
	for i, token := range f.Tokens {
		if token.Class != source.Word {
			continue
		}
		name := token.Text
		n.uses[name]++
		if token.Statement >= 0 {
			key := local{f.Statements[token.Statement].Function, name}
			if _, seen := n.first[key]; !seen {
				n.first[key] = i
			}
		}
		switch {
		case f.Is(i-1, "def class"):
			n.defined[name] = true
		case f.Is(i+1, "= :=") && f.Has(i+2, source.Quote), f.Is(i+1, "string"), f.Is(i+1, ":") && f.Is(i+2, textTypes):
			n.types[name] = "string"
		case f.Language.Compiled && f.Is(i+1, "; = , )") && declares(f, i):
			n.types[name] = f.At(i - 1)
			n.unfilled[name] = n.unfilled[name] || f.Is(i+1, ";")
		}
	}
	return n
}

// declares reports whether a name follows a type, or a keyword such as let.
func declares(f *source.File, name int) bool {
	return f.Has(name-1, source.Word) && !f.Is(name-1, "return throw new else delete await goto") ||
		f.Is(name-1, "> >> ] * ** &") && !f.Is(name-2, "; { } )") && !f.Is(name-3, "return = += -= + - && ||") && f.Language.Name != source.Go
}
