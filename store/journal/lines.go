package journal

import (
	"bytes"
	"io"
	"os"
	"slices"

	"taskboard/internal/safefile"
)

// scanLinesBackward calls yield for each non-empty line of path, last line first, until yield returns false.
func scanLinesBackward(path string, yield func(line []byte) bool) {
	f, err := safefile.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	end, _ := f.Seek(0, io.SeekEnd)
	var lines [][]byte
	for buffer := make([]byte, min(end, 128<<10)); end > 0; {
		start := max(0, end-int64(len(buffer)))
		chunk := buffer[:end-start]
		if _, err := f.ReadAt(chunk, start); err != nil {
			return
		}
		if start > 0 {
			newlineIndex := bytes.IndexByte(chunk[:len(chunk)-1], '\n')
			if newlineIndex < 0 && len(buffer) < 2*maxEventSize {
				buffer = make([]byte, 2*len(buffer))
				continue
			}
			chunk = chunk[newlineIndex+1:]
			start += int64(newlineIndex + 1)
		}
		lines = slices.AppendSeq(lines[:0], bytes.SplitSeq(chunk, []byte("\n")))
		for _, line := range slices.Backward(lines) {
			if len(line) > 0 && !yield(line) {
				return
			}
		}
		end = start
	}
}

func readTail(f *os.File, end int64) []byte {
	tail := make([]byte, min(end, 256))
	n, _ := f.ReadAt(tail, end-int64(len(tail)))
	return tail[:n]
}
