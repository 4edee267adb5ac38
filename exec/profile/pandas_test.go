package profile

import (
	"cmp"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
)

type row = []any

func workbook(t testing.TB, rows []row, merged ...string) string {
	book := excelize.NewFile()
	for i, cells := range rows {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells))
	}
	for _, block := range merged {
		from, to, _ := strings.Cut(block, ":")
		must(t, book.MergeCell("Sheet1", from, to))
	}
	file, err := book.WriteToBuffer()
	must(t, err)
	return file.String()
}

func gbk(text string) string {
	encoded, _ := simplifiedchinese.GBK.NewEncoder().String(text)
	return encoded
}

// wideSheet has 60 columns with long names, of which 40 need a word in the call.
func wideSheet(height int) []row {
	rows := make([]row, 1+height)
	for i := range 20 {
		rows[0] = append(rows[0], fmt.Sprint("第", i, "次随访的登记日期"), fmt.Sprint("第", i, "次随访的机构编码"), fmt.Sprint("第", i, "次随访的主要诊断"))
		for n := range height {
			rows[1+n] = append(rows[1+n], fmt.Sprintf("%d/03/2024", 1+n%28), fmt.Sprintf("%06d", n), fmt.Sprint("原发性高血压", n%7, "级"))
		}
	}
	return rows
}

// A reading is a file, and what pandas must make of it.
type reading struct {
	name, content string
	expression    string // by default, the frame's names and then its rows
	want          string
}

func readings(t *testing.T) []reading {
	const ids, grouped = "110101199003077758,110101199003077759", "region,Sales Q1,Sales Q2,Cost Q1,Cost Q2|a,1,2,3,4|b,5,6,7,8"
	return []reading{
		{name: "day first.csv", content: "d,x\n04/03/2024,1\n25/11/2024,2\n", want: "d,x|2024-03-04,1|2024-11-25,2"},
		{name: "day first.xlsx", content: workbook(t, []row{{"d", "x"}, {"04/03/2024", 1}, {"25/11/2024", 2}}), want: "d,x|2024-03-04,1|2024-11-25,2"},
		{name: "dates.xlsx", content: workbook(t, []row{{"d", "e"}, {time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC), "2024年3月5日"}, {nil, "2024年12月15日"}}),
			expression: "df.d.dt.month.sum(), df.e.dt.day.tolist()", want: "3.0 [5, 15]"},
		{name: "doubtful.csv", content: "d,x\n04/03/2024,1\n05/03/2024,2\n", want: "d,x|04/03/2024,1|05/03/2024,2"},
		{name: "date.json", content: `[{"date":"04/03/2024","zip":"007"}]`, want: "date,zip|04/03/2024,007"},
		{name: "ids.csv", content: "id,n\n110101199003077758,1\n,2\n110101199003077759,3\n", expression: "','.join(df.id.dropna())", want: ids},
		{name: "ids.xlsx", content: workbook(t, []row{{"id", "n"}, {"110101199003077758", 1}, {nil, 2}, {"110101199003077759", 3}}), expression: "','.join(df.id.dropna())", want: ids},
		{name: "codes.xlsx", content: workbook(t, []row{{"zip", "phone"}, {"01067", "+8613800138000"}, {75001, "+4930123456789"}}), want: "zip,phone|01067,+8613800138000|75001,+4930123456789"},
		{name: "german.csv", content: "Tag;Betrag;Ort\r\n01.02.2024;1.234,5;K\xf6ln\r\n13.02.2024;2;Ulm\r\n", want: "Tag,Betrag,Ort|2024-02-01,1234.5,Köln|2024-02-13,2,Ulm"},
		{name: "gbk.csv", content: gbk("销售明细,,\r\n地区,金额,编号\r\n华东,\"1,200.5\",007\r\n华北,30,008\r\n合计,\"1,230.5\",\r\n"), want: "地区,金额,编号|华东,1200.5,007|华北,30,008"},
		{name: "stray.csv", content: "地区,金额\n华东\xff,1\n", want: "地区,金额|华东\uFFFD,1"},
		{name: "totals.csv", content: "Sales\n\nk,note,x\na,\"one\ntwo\",1\nb,,2\nNorth Total,,3\n\nk,note,x\nc,,4\nTotal,,7\n\nSource: our books\n", expression: "df.k.tolist(), df.x.sum()", want: "['a', 'b', 'c'] 7"},
		{name: "company.csv", content: "k,x\nShell,1\nTotal,7\nBP,2\n", want: "k,x|Shell,1|Total,7|BP,2"},
		{name: "year.csv", content: "k,year,x\nShell,2020,1\nTotal,2020,7\nBP,2020,2\n", expression: "len(df)", want: "3"},
		{name: "menu.csv", content: "k,n,x\nTea,1,3\nDim Sum,1,8\nRice,2,4\nDim Sum,3,8\n数据汇总,3,8\n", expression: "len(df)", want: "5"},
		{name: "euro.csv", content: gbk("地区,金额\n华东,") + "\x801\n", expression: "df.iloc[0, 0]", want: "华东"},
		{name: "unit.xlsx", want: "k,额（单位：元） a,额（单位：元） b,paid|x,1,2,¥1200|y,3,4,",
			content: workbook(t, []row{{"k", "额（单位：元）", nil, "paid"}, {nil, "a", "b"}, {"x", 1, 2, "¥1200"}, {"y", 3, 4}}, "A1:A2", "B1:C1", "D1:D2", "D3:D4")},
		{name: "two rows.csv", content: "region,Sales,,Cost,\n,Q1,Q2,Q1,Q2\na,1,2,3,4\nb,5,6,7,8\n", want: grouped},
		{name: "groups above.csv", content: "Report,,,,\n,Sales,,Cost,\nregion,Q1,Q2,Q1,Q2\na,1,2,3,4\nb,5,6,7,8\n", want: grouped},
		{name: "three rows.xlsx", want: "k,2024 Sales Q1,2024 Sales Q2,2024 Cost|a,1,2,3",
			content: workbook(t, []row{{"k", 2024}, {nil, "Sales", nil, "Cost"}, {nil, "Q1", "Q2"}, {"a", 1, 2, 3}}, "A1:A3", "B1:D1", "B2:C2", "D2:D3")},
		{name: "merged.xlsx", want: "地区,工号,销售额 一月,销售额 二月,日期|华东,001,1,2,2024-03-25|华东,002,3,4,2024-03-26|华北,003,5,6,2024-03-27",
			content: workbook(t, []row{
				{"销售汇总表"}, {"制表：王", nil, nil, nil, "单位：元"}, {"地区", "工号", "销售额", nil, "日期"}, {nil, nil, "一月", "二月"},
				{"华东", "001", 1, 2, "25/03/2024"}, {nil, "002", 3, 4, "26/03/2024"}, {nil, "小计", 4, 6}, {"华北", "003", 5, 6, "27/03/2024"},
				{"合 计", nil, 9, 12}, {"注：含税"},
			}, "A1:E1", "A3:A4", "B3:B4", "C3:D3", "E3:E4", "A5:A7")},
		{name: "merged label.xlsx", content: workbook(t, []row{{"k", "d"}, {"a", "2024-03-25"}, {nil, "2024-03-26"}, {"b"}}, "A2:A3"), expression: "df.k.tolist(), df.d.dt.day.sum()", want: "['a', 'a', 'b'] 51.0"},
		{name: "merged amount.xlsx", content: workbook(t, []row{{"item", "paid"}, {"a", 10}, {"b"}}, "B2:B3"), expression: "df.paid.sum()", want: "10.0"},
		{name: "wide.xlsx", content: workbook(t, wideSheet(30)), expression: "df.shape, df.iloc[1, 57].day, df.iloc[1, 58]", want: "(30, 60) 2 000001"},
	}
}

func TestPandasReadsEachFileRightlyByItsCall(t *testing.T) {
	venv := os.Getenv("TEAMTUI_TEST_DATA_VENV")
	if venv == "" {
		t.Skip("set TEAMTUI_TEST_DATA_VENV to an environment with pandas and openpyxl")
	}
	const table = `df.to_csv(index=False, float_format="%.10g").strip().replace("\n", "|")`
	dir, all, program := t.TempDir(), readings(t), "import pandas as pd\n"
	profiles := map[string]string{}
	for _, r := range all {
		must(t, os.WriteFile(filepath.Join(dir, r.name), []byte(r.content), 0o600))
		profiles[r.name] = Describe(dir, []string{r.name})
		said := regexp.MustCompile(`: (\d+) rows, (\d+) columns\nRead with: (.*)`).FindStringSubmatch(profiles[r.name])
		if said == nil {
			t.Fatal(profiles[r.name])
		}
		program += fmt.Sprintf("try:\n df = %s\n assert df.shape == (%s, %s), df.shape\n print(%s)\nexcept Exception as e: print(repr(e))\n",
			said[3], said[1], said[2], cmp.Or(r.expression, table))
	}
	python := osexec.Command(filepath.Join(venv, "bin", "python"), "-X", "utf8", "-")
	python.Dir, python.Stdin, python.Stderr = dir, strings.NewReader(program), t.Output()
	output, err := python.Output()
	must(t, err)
	lines := strings.Split(string(output), "\n")
	for i, r := range all {
		if lines[i] != r.want {
			t.Errorf("%s gives\n%s\nwant\n%s\nfrom\n%s", r.name, lines[i], r.want, profiles[r.name])
		}
	}
}

func TestEveryColumnOfAnOrdinarySheetIsDescribed(t *testing.T) {
	got := describe(t, "d.xlsx", workbook(t, wideSheet(30)))
	for _, kind := range []string{`": date, 2024-03-01 to 2024-03-28`, `": code (`, `": text, 7 distinct`} {
		if strings.Count(got, kind) != 20 {
			t.Errorf("want 20 columns with %s in:\n%s", kind, got)
		}
	}
}

func BenchmarkASheetOf60Columns(b *testing.B) {
	for _, height := range []int{1000, 10_000} {
		dir := b.TempDir()
		must(b, os.WriteFile(filepath.Join(dir, "d.xlsx"), []byte(workbook(b, wideSheet(height))), 0o600))
		b.Run(fmt.Sprint(height), func(b *testing.B) {
			for b.Loop() {
				Describe(dir, []string{"d.xlsx"})
			}
		})
	}
}
