package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/display"
)

const printedFigures = `total 1234567.891 share 0.12345 growth -7.46% rows 4,812
   region   amount(万元)
0  North        86.25
peak 2024-03-25 00:00:00, from 05/11/2023; p=3.2e-05; sizes [17,41,53]; Betrag 9.876,54; big 120340000`

func flagsOf(answer, sources string) []string { return unbacked(answer, sources, scalesIn(sources)) }

func TestAFigureThatWasPrintedInAnyFormIsNotFlagged(t *testing.T) {
	for _, answer := range []string{
		"The total is **$1,234,567.89**, or 1.23 million, 1.2M or 1,235k, from 4812 rows.",
		"It is 1.234.567,9 €, and 1\u202f234\u202f568 with 9876.54 more.",
		"总额为123.46万元，约120万，即１２３４５６８元；另有1.2亿，即1亿2034万。",
		"华北为86.25万元，即862,500元，占12.3%，下降7.5个百分点。",
		"The share is 12%, 12.35 percent, 0.123 or .12; it fell by 7.5%, a factor of 0.0746.",
		"About 1,200,000, more than 1.2 million, over 4,800 rows, 4800多行.",
		"| Region | Share (%) | 金额（万） |\n| --- | --- | --- |\n| North | 12.3 | 123.5 |",
		"It peaked on March 25, 2024 (2024年3月25日, 25.03.2024, 25 March, 3月25日) at 14:30, in Q1 2024 or 2024-03, since 5 Nov 2023.",
		"p = 0.000032 for the sizes 17, 41 and 53.",
		"1. The top 3 regions of T2, in the 21st week (第21周), with R2 and ANSWER-99.\n15. See plots/03-T3-1.png and sales_2019.csv, by pandas 3.1.2.",
	} {
		if flagged := flagsOf(answer, printedFigures); len(flagged) > 0 {
			t.Errorf("%s: flagged %q", answer, flagged)
		}
	}
}

func TestAFigureThatWasNotPrintedIsFlagged(t *testing.T) {
	for answer, want := range map[string][]string{
		"The total is 1,234,576, and again 1,234,576.":                           {"1,234,576"},
		"The total is 1,200,000, or 1.3 million.":                                {"1,200,000", "1.3 million"},
		"It is about 2 million, up 12.5% from 99.":                               {"2 million", "12.5%", "99"},
		"总额为132.46万元，约1.5亿，增长15%。":                                               {"132.46万", "1.5亿", "15%"},
		"It peaked on 2024-03-26, and not in 2021.":                              {"2024-03-26", "2021"},
		"增长了5倍，均价8元，共86.25亿元，$6 per order.":                                      {"5", "8", "86.25亿", "6"},
		"In March 25% of orders made RMB98000, and in March 4,812 CNY1,234,568.": {"25%", "98000"},
		"The answer is 5.":      {"5"},
		"There were 25 orders.": {"25"},
		"The mean is 1234.57.":  {"1234.57"},
	} {
		if flagged := flagsOf(answer, printedFigures); !slices.Equal(flagged, want) {
			t.Errorf("%s: flagged %q, want %q", answer, flagged, want)
		}
	}
}

func TestAnyRoundingIsBackedAndAStepBeyondItIsNot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value, places := rapid.Float64Range(1000, 1e9).Draw(t, "value"), rapid.IntRange(0, 2).Draw(t, "places")
		printed := strconv.FormatFloat(value, 'g', -1, 64)
		if flagged := flagsOf(fmt.Sprintf("It is %.*f, 即%.2f万.", places, value, value/1e4), printed); len(flagged) > 0 {
			t.Fatalf("flagged %q", flagged)
		}
		if flagged := flagsOf(fmt.Sprintf("It is %.*f.", places, value+2), printed); len(flagged) != 1 {
			t.Fatalf("flagged %q", flagged)
		}
	})
}

func TestWhatBacksAFigure(t *testing.T) {
	cell := func(code, printed, ranOn string) []record.Cell {
		outcome := &record.Outcome{RanOn: ranOn, Outputs: []display.Output{{Text: printed}}}
		return []record.Cell{{Run: &record.Run{Command: reply.Command{Script: code}, Outcome: outcome}}}
	}
	a := Analysis{
		Request: "Did sales grow 37% in 2023?", Fingerprint: "today", Profile: "d.csv: 812 rows\n- day: date, 2021-01-05 to 2023-12-30\n- n: 1 to 63",
		Answer: record.Answer{Text: "Of 812 rows since 2021: in 2023, 37%. Orders over 500 make 12.5 million, in the 20% held out; 42% are new. It was 61, 62 and 63."},
		Cells: record.Cells{
			Earlier: append(cell("", "61", "today"), cell("", "62", "yesterday")...),
			OfJob:   cell("split(test_size=0.2, random_state=42)\nprint(x[x > 500].sum() / 1e6)\nassert x > 63", "12.5", "today"),
		},
	}
	if invented, asked := a.Unprinted(); !slices.Equal(invented, []string{"42%", "62", "63"}) || !slices.Equal(asked, []string{"37%"}) {
		t.Errorf("invented %q, asked %q", invented, asked)
	}
}

func FuzzAFlagHasDigits(f *testing.F) {
	for _, seed := range []string{printedFigures, "3万5千, 1e999 and 31 Sept. 1999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, flag := range flagsOf(text, text[:len(text)/2]) {
			if !strings.ContainsAny(flag, "0123456789") {
				t.Errorf("flagged %q", flag)
			}
		}
	})
}
