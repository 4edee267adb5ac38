package display

// The kinds of Loss.
const (
	Rows   = "rows"   // were left out
	Values = "values" // became missing
)

// Loss is data that one statement of a cell dropped, as the kernel counted it.
type Loss struct {
	Kind     string   `json:"kind"`
	Count    int      `json:"count"`
	Of       int      `json:"of"`
	Runs     int      `json:"runs,omitempty"`   // of the statement, which Count and Of add up
	By       string   `json:"by"`               // the function of pandas, or "filter"
	Column   string   `json:"column,omitempty"` // that held the values, or in which the rows had none
	Examples []string `json:"examples,omitempty"`
	Code     string   `json:"code,omitempty"`
}
