package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/wording"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
)

func rewindCommand() *cobra.Command {
	var dir string
	var point int
	var asJSON bool
	cmd := &cobra.Command{
		Use: "rewind [ID|last] [--to POINT]", Short: "List a session's timeline, or go to a point of it, files included", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dirs, err := settings.Locate()
			if err != nil {
				return err
			}
			name := append(args, app.Last)[0]
			if !cmd.Flags().Changed("to") {
				return listTimeline(dirs, name, cmp.Or(dir, "."), asJSON)
			}
			return rewindTo(dirs, name, dir, point, asJSON)
		},
	}
	addWorkspaceFlag(cmd, &dir)
	cmd.Flags().IntVar(&point, "to", 0, "go to the `POINT` with this number; the branch that you leave stays in the timeline")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func listTimeline(dirs settings.Dirs, name, here string, asJSON bool) error {
	summary, err := app.CatalogueOf(dirs).Find(name, here)
	if err != nil {
		return err
	}
	state, err := app.CatalogueOf(dirs).State(summary)
	if err != nil {
		return err
	}
	if !asJSON {
		fmt.Println(locale.F("Go to a point with `teamtui rewind %s --to POINT`.", summary.ID))
	}
	now := engine.Point{Step: locale.T("now"), Label: locale.T(string(state.Status()))}
	if len(state.Gates) > 0 {
		now.Label = locale.F("%s at %s", now.Label, locale.Name(state.Gates[0].Step))
	}
	for i, point := range slices.Concat(state.Timeline, []engine.Point{now}, state.Abandoned) {
		abandoned := i > len(state.Timeline)
		if asJSON && point == now {
			continue
		} else if asJSON {
			_ = visible.WriteJSON(os.Stdout, struct {
				engine.Point
				Abandoned bool `json:"abandoned"`
			}{point, abandoned})
			continue
		}
		if i == len(state.Timeline)+1 {
			fmt.Println(locale.T("On branches that you left:"))
		}
		fmt.Printf("%5.d  %s %s\n", point.Seq, padded(visible.Line(locale.Name(point.Step)), 8), visible.Line(wording.Label(point)))
	}
	return nil
}

func rewindTo(dirs settings.Dirs, name, dirFlag string, point int, asJSON bool) error {
	summary, err := app.CatalogueOf(dirs).Locate(name, dirFlag)
	id, dir := summary.ID, summary.Workspace
	if err != nil {
		return err
	}
	if err := refuseOtherProject(name, summary, cmp.Or(dirFlag, ".")); err != nil {
		return err
	}
	s, err := loadSettings(dir, "")
	if err != nil {
		return err
	}
	plan, err := app.CatalogueOf(dirs).Rewind(s, summary, point)
	if err != nil {
		return err
	} else if asJSON {
		return visible.WriteJSON(os.Stdout, plan)
	}
	fmt.Println(locale.F("Rewound %s. %s\nGo on with `teamtui resume %s`.", visible.Line(dir), visible.Text(engine.DescribePlan(plan).Local()), id))
	return nil
}
