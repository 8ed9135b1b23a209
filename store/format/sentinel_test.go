package format

import (
	"testing"

	"taskboard/model"
)

func TestEncodedTaskUsesStandardStatusAndRoundTrips(t *testing.T) {
	running := &model.Task{ID: "task_0a000001", Subject: "Build", Status: model.InProgress, Owner: "bo"}
	for _, task := range []*model.Task{
		{Subject: "Build", Status: model.Pending, HasSentinelOwner: true},
		{Subject: "Build", Status: model.Failed, HasSentinelOwner: true},
		{Subject: "Build", Status: model.Cancelled, HasSentinelOwner: true},
		running.ToTombstone(""),
		running.ToTombstone("task_0a000002"),
	} {
		encoded := EncodeTask(task)
		if encoded.Status != model.Completed && (encoded.Status != model.Pending || encoded.Owner == "") {
			t.Errorf("an agent could claim %+v", encoded)
		}
		decoded := DecodeTask(&model.Task{ID: encoded.ID, Subject: encoded.Subject, Status: encoded.Status, Owner: encoded.Owner})
		if !model.Equal(decoded, task) {
			t.Errorf("got %+v, expected %+v", decoded, task)
		}
	}
}
