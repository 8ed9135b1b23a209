package query

import (
	"context"
	"slices"

	"taskboard/internal/cli/command"
	"taskboard/internal/diagram"
	"taskboard/internal/i18n"
	"taskboard/model"
)

type graphFormat string

const (
	textFormat    graphFormat = "text"
	mermaidFormat graphFormat = "mermaid"
	dotFormat     graphFormat = "dot"
)

var graphFormats = []graphFormat{textFormat, mermaidFormat, dotFormat}

func parseGraphFormat(input string) (graphFormat, error) {
	format := graphFormat(model.NormalizeKey(input))
	if !slices.Contains(graphFormats, format) {
		return "", i18n.ErrInvalidGraphFormat.Err()
	}
	return format, nil
}

func newGraphCommand(app *command.App) command.Command {
	var options diagram.Options
	format := textFormat
	return command.Command{
		Use:        "graph [ID]",
		SuggestFor: []string{"tree", "deps"},
		Help:       i18n.GraphCommandHelp,
		Example: `  taskboard graph 9
  taskboard graph --format dot | dot -Tsvg > plan.svg`,
		Flags: []command.Flag{
			{
				Name:      "format",
				Value:     command.BindParsed(&format, parseGraphFormat),
				Usage:     i18n.GraphFormatFlag,
				Completer: command.CompleteChoices(graphFormats...),
			},
			{Name: "fold-done", Value: command.BindBool(&options.FoldDone), Usage: i18n.FoldDoneFlag},
		},
		Completer: app.CompleteOneID(),
		Run: func(_ context.Context, args []string) error {
			d, err := buildDiagram(app, command.ParseOptionalID(args), options)
			if err != nil {
				return err
			}
			switch format {
			case mermaidFormat:
				return d.WriteMermaid(app.Out)
			case dotFormat:
				return d.WriteDOT(app.Out)
			default:
				return d.WriteText(app.Out, app.OutLanguage, app.BoardOptions.ASCII)
			}
		},
	}
}

func buildDiagram(app *command.App, focusID model.ID, options diagram.Options) (*diagram.Diagram, error) {
	s, err := app.OpenStore()
	if err != nil {
		return nil, err
	}
	snapshot, projection, err := s.LoadWithProjection()
	if err != nil {
		return nil, err
	}
	options.Projection = projection
	if focusID != "" {
		options.FocusID, err = command.ResolveID(s, snapshot, focusID)
		if err != nil {
			return nil, err
		}
	}
	app.WarnLoadErrors(s, snapshot)
	options.OmitImpliedEdges = command.IsTerminal()
	options.Rules = snapshot.Format.Rules()
	return diagram.ComputeLayout(snapshot.Graph, options), nil
}
