package edit

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"taskboard/internal/arguments"
	"taskboard/internal/cli/command"
	"taskboard/internal/i18n"
	"taskboard/internal/mdplan"
	"taskboard/model"
)

// importReader reads the file of one import command.
type importReader struct {
	app *command.App
	// path is "-" for standard input.
	path string
	unit mdplan.Unit
	// canPrompt is true if an ambiguous unit can be resolved by asking the user.
	canPrompt bool
}

// readPlan returns the items to import. writtenPlan is nil if the file contains the JSON arguments of task_import.
func (r importReader) readPlan() (items model.Import, writtenPlan *mdplan.Plan, err error) {
	source, input := i18n.ImportStdin, os.Stdin
	if r.path != "-" {
		if input, err = os.Open(r.path); err != nil {
			return nil, nil, err
		}
		defer input.Close()
		source = i18n.Verbatim(r.path)
	}
	raw, err := io.ReadAll(io.LimitReader(input, mdplan.MaxSize+1))
	if err != nil {
		return nil, nil, err
	}
	if items, writtenPlan, err = r.parsePlan(raw); err != nil {
		return nil, nil, i18n.ErrImportFailed(source, err).Err()
	}
	return items, writtenPlan, nil
}

func (r importReader) parsePlan(raw []byte) (items model.Import, writtenPlan *mdplan.Plan, err error) {
	if len(raw) > mdplan.MaxSize {
		return nil, nil, i18n.ErrImportTooLarge(mdplan.MaxSize >> 20).Err()
	}
	decoded, err := r.app.StoreOptions.Encoding.Decode(nil, raw)
	document := stripCodeFence(string(decoded))
	switch {
	case err != nil:
		return nil, nil, i18n.ErrImportNotUTF8.Err()
	case strings.ContainsRune(document, 0):
		return nil, nil, i18n.ErrImportBinary.Err()
	case strings.EqualFold(filepath.Ext(r.path), ".json") || isJSON(document):
		writtenPlan, err = mdplan.ParseStories(document)
	default:
		writtenPlan, err = r.parseMarkdown(document)
	}
	if errors.Is(err, mdplan.ErrNoStories) {
		items, err = arguments.DecodeImport([]byte(document))
		return items, nil, err
	}
	if err != nil {
		return nil, nil, err
	}
	return writtenPlan.ToImport(), writtenPlan, nil
}

// parseMarkdown returns the interpretation of document. If it is ambiguous, it prompts the user or returns an error.
func (r importReader) parseMarkdown(document string) (*mdplan.Plan, error) {
	path, _ := filepath.Abs(r.path)
	plan, err := mdplan.Parse(document, mdplan.Options{Unit: r.unit, Path: path})
	if err != nil || len(plan.CandidateUnits) == 0 {
		return plan, err
	}
	var interpretations []*mdplan.Plan
	var descriptions, options []i18n.Message
	for _, unit := range plan.CandidateUnits {
		interpretation, err := mdplan.Parse(document, mdplan.Options{Unit: unit, Path: path})
		if err != nil {
			return nil, err
		}
		description := i18n.PlanTasksWithExample(interpretation.DescribeTasks(), interpretation.Tasks[0].Subject)
		interpretations, descriptions = append(interpretations, interpretation), append(descriptions, description)
		options = append(options, i18n.ImportUnitOption(string(unit), description))
	}
	if index := r.promptForInterpretation(descriptions); index >= 0 {
		return interpretations[index], nil
	}
	return nil, i18n.ErrImportAmbiguous(options...).Err()
}

// promptForInterpretation returns the index of the description that the user selects, or -1.
func (r importReader) promptForInterpretation(descriptions []i18n.Message) int {
	if !r.canPrompt {
		return -1
	}
	r.app.PrintStderr(i18n.ImportUnitQuestion)
	for i, description := range descriptions {
		r.app.PrintStderr(i18n.ImportUnitChoice(i+1, description))
	}
	fmt.Fprint(os.Stderr, i18n.ImportUnitInput.Localize(r.app.Language))
	input, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	if number, err := strconv.Atoi(strings.TrimSpace(input)); err == nil && number >= 1 && number <= len(descriptions) {
		return number - 1
	}
	return -1
}

// stripCodeFence returns the contents of document if it is a single fenced code block, as agents often output.
// Otherwise it returns document unchanged.
func stripCodeFence(document string) string {
	firstLine, rest, _ := strings.Cut(strings.TrimSpace(document), "\n")
	fence := firstLine[:len(firstLine)-len(strings.TrimLeft(firstLine, "`"))]
	body, isClosed := strings.CutSuffix(rest, "\n"+fence)
	if len(fence) < 3 || !isClosed || strings.Contains(body, "\n"+fence) {
		return document
	}
	return body
}

// isJSON reports whether document starts like a JSON object or array, as opposed to a Markdown link.
func isJSON(document string) bool {
	rest, isArray := strings.CutPrefix(strings.TrimSpace(document), "[")
	rest = strings.TrimSpace(rest)
	return strings.HasPrefix(rest, "{") || isArray && (rest == "]" || strings.HasPrefix(rest, `"`))
}
