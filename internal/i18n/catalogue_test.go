package i18n

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// recordingArg is a format argument that accepts every verb and records that it was formatted.
type recordingArg struct{ isUsed *bool }

func (a recordingArg) Format(fmt.State, rune) { *a.isUsed = true }

// extractFormats returns the format strings of node if it is an entry composite literal.
func extractFormats(node ast.Node) (formats []string, isEntry bool) {
	literal, ok := node.(*ast.CompositeLit)
	if !ok || fmt.Sprint(literal.Type) != "entry" {
		return nil, false
	}
	for _, element := range literal.Elts {
		if text, ok := element.(*ast.BasicLit); ok {
			format, _ := strconv.Unquote(text.Value)
			formats = append(formats, format)
		}
	}
	return formats, true
}

func checkFormatArgs(t *testing.T, position token.Position, formats []string, argCount int) {
	isArgUsed := make([]bool, argCount)
	args := make([]any, argCount)
	for i := range args {
		args[i] = recordingArg{&isArgUsed[i]}
	}
	for _, format := range formats {
		if format == "" || argCount > 0 && strings.Contains(fmt.Sprintf(format, args...), "%!") {
			t.Errorf("%s: %q does not match its %d arguments", position, format, argCount)
		}
	}
	for i := range isArgUsed {
		if !isArgUsed[i] {
			t.Errorf("%s: no format string uses argument %d", position, i+1)
		}
	}
}

func TestEntriesDefineAllLanguagesAndMatchTheirArgs(t *testing.T) {
	fileNames, _ := filepath.Glob("*.go")
	fileSet := token.NewFileSet()
	checkedCount := 0
	for _, fileName := range fileNames {
		if fileName == "message.go" || strings.HasSuffix(fileName, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(fileSet, fileName, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			position := fileSet.Position(node.Pos())
			if formats, isEntry := extractFormats(node); isEntry && len(formats) != int(Chinese)+1 {
				t.Errorf("%s: write one literal for each language, without field names", position)
			}
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "withArgs" {
				formats, _ := extractFormats(method.X)
				checkFormatArgs(t, position, formats, len(call.Args))
				checkedCount++
			}
		}
	}
	if checkedCount == 0 {
		t.Fatal("found no entries")
	}
}

func TestMessageStaysLocalizedThroughErrorWrappingAndSerialization(t *testing.T) {
	innerErr := entry{"%s is %s", "%s：%s"}.withArgs(List{Names: []string{"1", "2", "3"}}, fs.ErrNotExist).Err()
	outerErr := entry{"sorry, %s", "抱歉，%s"}.withArgs(innerErr).Err()
	if !errors.Is(outerErr, fs.ErrNotExist) || !errors.Is(outerErr, innerErr) {
		t.Error("the error does not wrap its error arguments")
	}
	expected := Translations{English: "sorry, 1, 2 and 3 is file does not exist", Chinese: "抱歉，1、2 和 3：file does not exist"}
	if got := FromError(outerErr).Translations().Message().Translations(); got != expected || outerErr.Error() != expected.English {
		t.Errorf("got %q", got)
	}
}

func TestTaskIDsHavePrefixExceptInScriptOutput(t *testing.T) {
	report := JoinClauses(TaskDone("1"), TasksUnblocked(List{Names: []string{"2"}, HasTaskIDs: true}))
	expectedByLanguage := map[Language]string{English: "#1 done, #2 is ready", Chinese: "#1 已完成，#2 已就绪", Script: "1 done, 2 is ready"}
	for language, expected := range expectedByLanguage {
		for _, message := range []Message{report, report.Translations().Message()} {
			if actual := message.Localize(language); actual != expected {
				t.Errorf("got %q, expected %q", actual, expected)
			}
		}
	}
}
