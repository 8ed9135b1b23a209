package canvas

import (
	"fmt"
	"image/color"
	"testing"

	"github.com/charmbracelet/colorprofile"
)

func TestColorsDoNotQuantizeToGrayInANSI256(t *testing.T) {
	for _, theme := range []Theme{Auto, Dark, Light} {
		palette := newPalette(theme)
		for _, style := range append([]Style{palette.Accent, palette.Ready, palette.Running, palette.Done, palette.Alert}, palette.ownerStyles...) {
			c := color.RGBA{A: 255}
			if _, err := fmt.Sscanf(string(style), "\x1b[38;2;%d;%d;%dm", &c.R, &c.G, &c.B); err != nil {
				t.Fatalf("%s: %q: %v", theme, style, err)
			}
			red, green, blue, _ := colorprofile.ANSI256.Convert(c).RGBA()
			if red == green && green == blue {
				t.Errorf("%s: %v quantizes to gray", theme, c)
			}
		}
	}
}
