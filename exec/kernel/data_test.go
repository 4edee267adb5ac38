package kernel

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

func TestALookSeesTheVariablesAndChangesNone(t *testing.T) {
	s := start(t)
	look := func(ending, code string, texts ...string) Result {
		t.Helper()
		r := s.Look(t.Context(), code, nil)
		s.check(r, ending, texts...)
		return r
	}
	s.expect("ok", "data = {'rows': [1, 2]}\nopen('f', 'w').write('abc')\nfile = open('f', 'rb', 0)")
	if r := look("ok", "import colorsys\ndata['rows'].append(3)\nprint('红\\t\"', file.read())\ndata", "红\t\" b'abc'\n{'rows': [1, 2, 3]}"); len(r.Changed) > 0 {
		t.Errorf("it changed %v", r.Changed)
	}
	look("failed", "del data\n1 / 0", "ZeroDivisionError", "1 / 0")
	look("failed", "import os; os._exit(3)", "Python ended before")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.check(s.Look(ctx, "import signal\nsignal.signal(2, signal.SIG_IGN)\nprint('asleep')\nsignal.pause()", func(string) { cancel() }), "interrupted")
	s.expect("ok", "import sys\ndata, file.read(), 'colorsys' in dir(), len(In)", "({'rows': [1, 2]}, b'abc', False, 3)")

	const fit = "KMeans(2, n_init=1).fit([[i] for i in range(2000)]).n_clusters"
	s.expect("ok", "from sklearn.cluster import KMeans\n"+fit, "2")
	look("ok", fit, "2")
}

func TestWhatACellDropsIsCounted(t *testing.T) {
	s := start(t)
	s.expect("ok", `import numpy as np, pandas as pd
raw = pd.DataFrame({
    'k': ['a', 'b', 'b', None, 'c', 'a'], 'x': ['1', '2', '2', 'n/a', ' ', None], 'n': [1, 2, 2, -999, 5, 6],
    'day': ['2024-03-01', '25/03/2024', '25/03/2024', 'soon', '2024-03-02', '2024-03-03']})`)
	for code, want := range map[string]string{
		"df['x'] = pd.to_numeric(df.x, errors='coerce')":                           "1/6 values to_numeric x [n/a]",
		"df[['x']] = df[['x']].apply(pd.to_numeric, errors='coerce')":              "1/6 values apply x [n/a]",
		"df[['x']] = df[['x']].apply(lambda c: pd.to_numeric(c, errors='coerce'))": "1/6 values to_numeric x [n/a]",
		"df['k'] = df.k.map({'a': 1})":                                             "3/6 values map k [b c]",
		"df['x'] = df.x.str.extract(r'(\\d)')":                                     "1/6 values extract x [n/a]",
		"df.replace(-999, np.nan, inplace=True)":                                   "1/6 values replace n [-999]",
		"df.loc[df.n < 0, 'n'] = np.nan":                                           "1/6 values loc n [-999]",
		"def clean(d):\n    return d.dropna().drop_duplicates()\ndf = clean(df)":   "2/6 rows dropna  []; 1/4 rows drop_duplicates  []",
		"for _ in range(2):\n    kept = raw.dropna(subset=['k'])":                  "2/12 rows dropna  []",
		"df = df[df.n > 5]": "5/6 rows filter  []",
		"def above(d, least):\n    return d.query('n > @least')\nabove(df, 0)":  "1/6 rows filter  []",
		"few = df[~df.k.isin(['a', 'b'])]\nxs = df.x.dropna()":                  "4/6 rows filter  []; 1/6 rows dropna  []",
		"for n in range(7):\n    df.loc[df.n == n, 'day'] = None":               "5/24 values loc day [2024-03-01]",
		"kinds = df[['k']].drop_duplicates()\nprint(len(df.drop_duplicates()))": "",
		"good = df.loc[df.n > 0]":                                     "1/6 rows filter  []",
		"df = df.merge(pd.DataFrame({'k': ['a', 'a', 'b']}), on='k')": "2/6 rows merge  []",
		"print(df.groupby('k').n.sum())":                              "1/6 rows groupby k []",
		"a, b = (pd.to_datetime(df.day, format=f, errors='coerce') for f in ('%Y-%m-%d', '%d/%m/%Y'))": "1/6 values to_datetime day [soon]",

		"few = df[df.k == 'c']\nprint(df[df.n > 0], df.describe())\ntrain = df.iloc[:5]\nassert len(df.dropna())": "",
		"df = df.reindex(range(9)).dropna(how='all').drop(columns='x')\ndf.loc[0, 'n'] = 1\ndf.plot()":            "",
	} {
		var got []string
		for _, loss := range s.expect("ok", "df = raw.copy()\n"+code).Losses {
			got = append(got, fmt.Sprintf("%d/%d %s %s %s %v", loss.Count, loss.Of, loss.Kind, loss.By, loss.Column, loss.Examples))
			if loss.Code == "" {
				t.Errorf("%s: no statement is named", code)
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
	if twice := s.expect("ok", "def clean(d):\n    return d.dropna()\na = clean(raw)\nb = clean(raw)").Losses; len(twice) != 1 || twice[0].Runs != 2 {
		t.Errorf("a function that was called twice lost %+v", twice)
	}
	s.expect("ok", "import pickle\nassert pickle.loads(pickle.dumps(pd.to_numeric)) is pd.to_numeric\nraw['n'].replace(1, 7, inplace=True);", "inplace")
	s.expect("failed", "raw['nothing']", "KeyError: 'nothing'")
}
