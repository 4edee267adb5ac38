package profile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func describe(t testing.TB, name, content string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	return Describe(dir, []string{name})
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestAProfile(t *testing.T) {
	got := describe(t, `a "b".CSV`, "day,city,price,zip\n2024-01-15,Köln,1.5,01067\n2024-03-01,\"A\nB\",NA,75001\n2024-02-01,Köln,20,75001\n")
	want := `File "a \"b\".CSV": 3 rows, 4 columns
Read with: pd.read_csv("a \"b\".CSV", dtype={"zip": str}, parse_dates=["day"], date_format={"day": "ISO8601"})
- "day": date, 2024-01-15 to 2024-03-01
- "city": text, "Köln" ×2, "A\nB" ×1
- "price": number, 1.5 to 20; 1 missing (written "NA")
- "zip": code (leading zeros or many digits), 75001 ×2, 01067 ×1
Row 1: "2024-01-15", "Köln", 1.5, 01067
Row 2: "2024-03-01", "A\nB", "NA", 75001
Row 3: "2024-02-01", "Köln", 20, 75001
`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestOneTableAsPeopleSaveIt(t *testing.T) {
	for content, call := range map[string]string{
		"k,x\na,1234.5\nb,2\n":                             `)`,
		"k,x\ra,1234.5\rb,2":                               `)`,
		"\ufeffk,x\r\na,1234.5\r\n\r\nb,2\r\n":             `, encoding="utf-8-sig")`,
		utf16("k\tx\r\na\t1234.5\r\nb\t2\r\n"):             `, encoding="utf-16", sep="\t")`,
		"k;x\na;1.234,5\nb;2\n":                            `, sep=";", decimal=",", thousands=".")`,
		"k,x\na,\"1,234.5\"\nb,2\n":                        `, thousands=",")`,
		"sep=|\nk|x\na|1234.5\nb|2\n":                      `, sep="|", skiprows=1)`,
		"\"Sales,\n2024\";\n\n;\nk;x\na;1234,5\n;\nb;2\n":  `, sep=";", skiprows=3, decimal=",").dropna(how="all")`,
		"k, x\na, 1234.5\nb, 2\n":                          `, skipinitialspace=True)`,
		"k,x\na,1234.5,\nb,2,\n":                           `, index_col=False)`,
		",Report,,\n,k,x,\n,a,1234.5,\n,b,2,\n":            `, skiprows=1, usecols=list(range(1, 3)))`,
		"Sales, by shop\nBy me\nk\tx\na\t1234.5\nb\t2\n\n": `, sep="\t", skiprows=2)`,
	} {
		wantParts(t, describe(t, "d.csv", content), ": 2 rows, 2 columns\n", `pd.read_csv("d.csv"`+call+"\n", `"x": number, 2 to 1234.5`+"\n")
	}
}

func TestWhatIsOddIsSaid(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"d.csv", "d,x\n01/02/2024,1\n03/02/2024,2\n", `AMBIGUOUS dates, so read as text: "01/02/2024"`},
		{"d.csv", "d,x\n01/02/2024,1\n13/02/2024,2\n", `date_format={"d": "%d/%m/%Y"})`},
		{"d.csv", "d,x\n01/02/2024,1\n02/13/2024,2\n", `date_format={"d": "%m/%d/%Y"})`},
		{"d.csv", "k;x\na;1.234\n", "AMBIGUOUS, so read as text: the mark in 1.234"},
		{"d.csv", "y;x\n0,5;1.234\n", "integer, 1234 to 1234"},
		{"d.csv", "k,x\na,1.234\n", "number, 1.234 to 1.234"},
		{"d.csv", "x\n1,5\n2\n", "number, 1.5 to 2"},
		{"d.csv", "\xc3\xfb,x\n\xbc\xd7,1\n", "its encoding is a guess"},
		{"d.csv", "5.1,a\n4.9,b\n", "header=None)"},
		{"d.csv", "land,1990,2000\na,1,2\n", `- "1990": integer`},
		{"d.csv", "a,a,\n1,2,3\n", "\"a.1\": integer, 2 to 2\n- \"Unnamed: 2\""},
		{"d.csv", "a,b\n1,2\n3,4,5\n6,7\n", "more cells than the header's 2"},
		{"d.csv", "a,b\n1,\"x\n2,y\n", "never closed"},
		{"d.csv", "k,x\na,1\nb,2\nTotal,3\n", `by row number (1 in all): "Total"`},
		{"d.csv", "k,x\n,kg\na,1\n", `"units: kg"`},
		{"d.csv", "order_date,x\n45376,1\n", "Excel's day numbers"},
		{"d.csv", "k,x\nShell,1\nTotal,7\n", "looks like a total"},
		{"d.csv", "d,x\n2024-03-01,1\n2024/3/2,2\n2024-03-05,3\nsoon,4\n", `its own format: "2024-03-01", "2024/3/2"; other values (1): "soon"`},
		{"d.csv", "id,x\n1.10101E+17,1\n", "their last digits are lost"},
		{"d.csv", "k,x\na,1\nb,2\nc,-\n", `because of other values (1): "-"`},
		{"d.csv", "k,x\na,$1.50\n", "needs converting"},
		{"d.csv", "k,x\na ,1\n", "spaces around"},
		{"d.csv", "\r\n,,\r\n", "it is empty"},
		{"d.csv", "PK\x03\x04\x00", "NUL bytes"},
		{"d.xlsx", "a,b\n", "not an xlsx workbook"},
		{"d.parquet", "PAR1", "pd.read_parquet"},
		{"~d.csv", "a\n", `read_csv("./~d.csv")`},
		{"d.json", "[\n{\"a\":1},\n{\"a\":}]", "line 3 is not valid JSON"},
		{"d.json", `{"a":1}`, "no list of records"},
		{"d.json", `[{"z":"1","a":2},{"a":null}]`, "\"z\": integer, 1 to 1; stored as text, so convert it; 1 missing\n- \"a\": integer, 2 to 2; 1 missing"},
		{"d.json", `{"n":[1],"data":[{"a":1}]}`, `pd.DataFrame(pd.read_json("d.json", typ="series", dtype=False)["data"])`},
		{"d.jsonl", "{\"a\":1}\r\n\r\n{\"a\":2}\r\n", "2 rows, 1 columns\nRead with: pd.read_json(\"d.jsonl\", lines=True,"},
	} {
		wantParts(t, describe(t, c.name, c.content), c.want)
	}
}

func TestAWorkbook(t *testing.T) {
	book := excelize.NewFile()
	must(t, book.SetCellValue("Sheet1", "B1", "Report"))
	must(t, book.SetSheetRow("Sheet1", "B3", &[]any{"day", "sum"}))
	must(t, book.SetSheetRow("Sheet1", "B4", &[]any{time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC), 1234.567}))
	for cell, format := range map[string]string{"B4": "dd/mm/yy", "C4": `#,##0 "days"`} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", cell, cell, style))
	}
	for _, sheet := range []string{"Blank", "Years"} {
		_, err := book.NewSheet(sheet)
		must(t, err)
	}
	must(t, book.SetSheetRow("Years", "A1", &[]any{"land", 2024}))
	file, err := book.WriteToBuffer()
	must(t, err)
	wantParts(t, describe(t, "d.xlsx", file.String()), `sheet_name="Sheet1", skiprows=2, usecols=list(range(1, 3))`,
		"date, 2024-02-01 to", "number, 1234.567 to", `sheet_name="Years").rename(columns=str)`)
}

func TestTheValuesOfAWorkbook(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		must(t, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		must(t, book.SetSheetRow("Sheet1", "A2", &[]any{"007", nil, true, 0.35, 12345678901234, time.Date(2024, 2, 29, 13, 5, 9, 0, time.UTC), 90 * time.Minute}))
		must(t, book.SetCellRichText("Sheet1", "A4", []excelize.RichTextRun{{Text: "中 "}, {Text: "<b>", Font: &excelize.Font{Bold: true}}}))
		must(t, book.SetCellDefault("Sheet1", "B4", "inline"))
		must(t, book.SetCellDefault("Sheet1", "C4", "0.30000000000000004"))
		file, err := book.WriteToBuffer()
		must(t, err)
		archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
		must(t, err)
		x, err := openXLSX(archive)
		must(t, err)
		read, err := x.readCells(x.sheets[0], sheetCells)
		must(t, err)
		got := read.grid
		want := [][]string{nil, {"007", "", "TRUE", "0.35", "12345678901234", "2024-02-29 13:05:09", "01:30:00"}, nil, {"中 <b>", "inline", "0.3"}}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, want %q", got, want)
		}
		if read, _ := x.readCells(x.sheets[0], 1); len(read.grid) != 2 || read.unread != 1 {
			t.Errorf("within one cell: %q and %d more", read.grid, read.unread)
		}
	}
}

func TestADamagedWorkbookIsExplained(t *testing.T) {
	for _, sheet := range []string{"<sheetData><row>", `<row><c r="ZZZZZZZZZZZZZZZZ1"><v>1</v></c></row>`, `<row r="2000000000"><c><v>1</v></c></row>`} {
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		must(t, archive.AddFS(fstest.MapFS{
			"_rels/.rels":     {Data: []byte(`<a><Relationship Type="x/officeDocument" Target="book"/></a>`)},
			"_rels/book.rels": {Data: []byte(`<a><Relationship Id="1" Type="x/worksheet" Target="/sheet"/></a>`)},
			"book":            {Data: []byte(`<a><sheets><sheet name="s" id="1"/></sheets></a>`)},
			"sheet":           {Data: []byte(sheet)},
		}))
		must(t, archive.Close())
		got := describe(t, "d.xlsx", file.String())
		wantParts(t, got, "the workbook is damaged")
		if strings.Contains(got, "does not exist") {
			t.Errorf("the sheet was not reached: %s", got)
		}
	}
}

func TestAWorkbookThatUnpacksTooFarIsRefused(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: 1 << 40})
	must(t, err)
	must(t, archive.Close())
	wantParts(t, describe(t, "d.xlsx", file.String()), "over 64 MB when unpacked")
}

func TestALargeFileIsSampledToItsEnd(t *testing.T) {
	const rows = 250_000
	var text strings.Builder
	text.WriteString("id;note\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d;\"one\ntwo; \"\"three\"\"\"\n", i)
	}
	for _, content := range []string{text.String(), utf16(text.String())} {
		got := describe(t, "d.csv", content)
		wantParts(t, got, "rows (estimated)", `"id": integer, 0 to 249999`)
		if n, _ := strconv.Atoi(regexp.MustCompile(`\d+`).FindString(got)); n < rows*0.98 || n > rows*1.02 {
			t.Errorf("estimated %d rows of %d", n, rows)
		}
	}
}

func TestProfilesAreBounded(t *testing.T) {
	dir := t.TempDir()
	content := strings.Repeat("feature,", 500) + "target\n" + strings.Repeat(strings.Repeat("1.5,", 500)+"yes\n", 3)
	var paths []string
	for i := range 100 {
		paths = append(paths, fmt.Sprintf("%d.csv", i))
		must(t, os.WriteFile(filepath.Join(dir, paths[i]), []byte(content), 0o600))
	}
	one, all := Describe(dir, paths[:1]), Describe(dir, paths)
	if len(one) > tableBudget*11/10 || len(all) > totalBudget || !strings.HasPrefix(all, one) {
		t.Errorf("%d bytes for the first file, and %d for all:\n%s", len(one), len(all), all)
	}
	wantParts(t, all, `"target": text`, "not described:", "No room to profile")
}

func TestOnlyRegularFilesInsideTheFolderAreRead(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "d.csv")
	must(t, os.WriteFile(outside, []byte("a\n1\n"), 0o600))
	must(t, os.Symlink(outside, filepath.Join(dir, "link.csv")))
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe.csv"), 0o600))
	wantParts(t, Describe(dir, []string{"link.csv", "pipe.csv", "gone.csv"}), "path escapes", "not a regular file", "no such file")
}

func FuzzDescribe(f *testing.F) {
	for _, seed := range []string{"T;\n\nk;x\n\"a\nb\";1,5\n", "sep=,\n,a\n1,01/02/2024", `{"d":[{"a":"1"},{"b":[2]}]}`, "{\"a\":1}\n{}", "k,A,,B,\n,x,y,x,y\na,1,2,3,4\nTotal,1,2,3,4\n\nNote: \xc3\xfb\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"d.csv", "d.json"} {
			if got := describe(t, name, content); strings.ContainsAny(got, "\x1b\r") || !strings.HasPrefix(got, "File ") {
				t.Errorf("got %q", got)
			}
		}
	})
}
