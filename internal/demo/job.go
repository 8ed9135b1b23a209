package demo

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

	"taskboard/model"
)

// jobEnvVar holds the demo's Options as JSON.
const jobEnvVar = "TASKBOARD_DEMO"

const (
	paymentsPath = "src/payments.js"
	cartPagePath = "web/cart.html"

	initialPaymentsSource = `import { computeTotal } from "./cart.js";

export async function chargeCart(cart, card) {
  throw new Error("not implemented");
}
`
	// paymentsSourceFormat takes the expression for the gateway's key.
	paymentsSourceFormat = `import { computeTotal } from "./cart.js";
import { Gateway } from "./gateway.js";

const gateway = new Gateway(%s);

export async function chargeCart(cart, card) {
  const cents = computeTotal(cart);
  return gateway.charge({ card, cents, idempotencyKey: cart.id });
}
`
	cartPageSource = `<main class="cart">
  <ul id="items"></ul>
  <output id="total"></output>
  <button id="pay">Pay</button>
</main>
<script type="module" src="cart.js"></script>
`
)

func exportJobOptions(options Options) error {
	encoded, err := json.Marshal(options)
	if err != nil {
		return err
	}
	return os.Setenv(jobEnvVar, string(encoded))
}

// IsJob reports whether this process is a job of the demo's run, in which case it must call RunJob.
func IsJob() bool { return os.Getenv(jobEnvVar) != "" && os.Getenv("TASKBOARD_TASK") != "" }

// job is one invocation of the scripted agent that the demo's run starts for each task.
type job struct {
	// These fields are decoded from the run's JSON input.
	ID          model.ID `json:"id"`
	Subject     string   `json:"subject"`
	Description string   `json:"description"`
	Feedback    string   `json:"feedback"`

	options Options
	output  io.Writer
}

// RunJob decodes a task from input as JSON, edits the task's files in the working directory, and prints the tool calls
// to output.
func RunJob(ctx context.Context, input io.Reader, output io.Writer) error {
	j := job{output: output}
	if err := json.Unmarshal([]byte(os.Getenv(jobEnvVar)), &j.options); err != nil {
		return err
	}
	if err := json.UnmarshalRead(input, &j); err != nil {
		return err
	}
	if err := j.editFiles(ctx); err != nil {
		return err
	}
	return j.writeNotesFile(ctx)
}

func (j job) editFiles(ctx context.Context) error {
	switch j.ID {
	case paymentsTaskID:
		j.printToolCall(ctx, "Read "+paymentsPath)
		// Without feedback the key is hard-coded, so that the verify script fails.
		keyExpression := `"secret-key-1234"`
		if j.Feedback != "" {
			keyExpression = "process.env.GATEWAY_KEY"
			j.printToolCall(ctx, "Grep secret-key")
		}
		return j.editFile(ctx, paymentsPath, fmt.Sprintf(paymentsSourceFormat, keyExpression))
	case cartPageTaskID:
		for _, path := range []string{"openapi.yaml", "src/cart.js", "src/catalog.js", "web/index.html", "web/style.css", "web/cart.js"} {
			j.printToolCall(ctx, "Read "+path)
		}
		return j.editFile(ctx, cartPagePath, cartPageSource)
	case checkoutTaskID:
		j.printToolCall(ctx, "Bash npm test")
		return nil
	}
	return j.editFile(ctx, fmt.Sprintf("docs/task-%s.md", j.ID), "# "+j.Subject+"\n")
}

// writeNotesFile writes the task's plain notes, which include rejection feedback, to docs/notes-ID.md.
func (j job) writeNotesFile(ctx context.Context) error {
	_, notes := model.SplitNotes(j.Description)
	var contents strings.Builder
	for _, note := range notes {
		if note.Kind == model.PlainNote {
			contents.WriteString("- " + note.Text + "\n")
		}
	}
	if contents.Len() == 0 {
		return nil
	}
	return j.editFile(ctx, fmt.Sprintf("docs/notes-%s.md", j.ID), contents.String())
}

func (j job) editFile(ctx context.Context, path, contents string) error {
	if err := writeFile(path, contents); err != nil {
		return err
	}
	j.printToolCall(ctx, "Edit "+path)
	return nil
}

// printToolCall prints line and sleeps for toolCallDuration.
func (j job) printToolCall(ctx context.Context, line string) {
	_, _ = fmt.Fprintln(j.output, line)
	j.options.sleep(ctx, toolCallDuration)
}
