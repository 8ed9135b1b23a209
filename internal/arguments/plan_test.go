package arguments_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"taskboard/internal/arguments"
	"taskboard/model"
)

func TestDecodeImportCoercesValues(t *testing.T) {
	expected := model.Import{
		{Key: "1", Create: model.Create{Subject: "Schema", Timeout: model.Duration(time.Hour), Retries: 2}},
		{Create: model.Create{Subject: "API", BlockedBy: []model.ID{"1", "7"}, Priority: model.High}},
	}
	for _, input := range []string{
		`{"tasks":[{"key":"1","subject":"Schema","timeout":"1h","retries":2},{"subject":"API","blockedBy":["1","7"],"priority":"high"}]}`,
		` [{"key":1,"subject":"Schema","timeout":"1h","retries":"2","blockedBy":""},{"subject":"API","blockedBy":"[1, 7]","priority":"High","owner":null}] `,
		`{"tasks":"[{\"key\":1,\"subject\":\"Schema\",\"timeout\":\"1h\",\"retries\":2.0},{\"subject\":\"API\",\"blockedBy\":\"1, 7\",\"priority\":\"high\"}]","wait_for_previous":true}`,
	} {
		if got, err := arguments.DecodeImport([]byte(input)); err != nil || !reflect.DeepEqual(got, expected) {
			t.Errorf("%s decoded as %+v, %v", input, got, err)
		}
	}
}

func TestDecodeImportErrorIncludesLocation(t *testing.T) {
	for input, expected := range map[string]string{
		`[{"subject":"A"},{"subject":"B","needs":["a"]}]`: `tasks: item 2: there is no argument "needs"`,
		`[{"subject":"A"},{"key":"b"}]`:                   "tasks: item 2: subject is missing",
		`[{"subject":"A","retries":-1}]`:                  "tasks: item 1: retries: -1 is not a non-negative integer",
		`[{"subject":"A","blockedBy":"[1,"}]`:             "is not a JSON array",
		`["A"]`:                                           "item 1: expected one JSON object",
		`{"tasks":[]}`:                                    "no tasks",
		`{"Tasks":[{"subject":"A"}]}`:                     `no argument "Tasks"`,
		`[{"subject":"A"},]`:                              "not valid JSON",

		"[" + strings.Repeat(`{"subject":"A"},`, arguments.MaxTasks) + `{"subject":[1]}]`: "the limit for one import is 10000",
	} {
		if _, err := arguments.DecodeImport([]byte(input)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.80s returned %v", input, err)
		}
	}
}
