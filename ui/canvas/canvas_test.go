package canvas

import (
	"fmt"
	"testing"
)

func TestOwnerColorsAreUniqueAndStable(t *testing.T) {
	c := New(RenderOptions{Theme: Dark})
	ownerByStyle := map[Style]string{}
	for i := range c.ownerStyles {
		name := fmt.Sprint("agent-", i)
		c.AssignOwnerColor(name)
		ownerByStyle[c.OwnerStyle(name)] = name
	}
	c.AssignOwnerColor("extra owner")
	if len(ownerByStyle) != len(c.ownerStyles) {
		t.Errorf("%d owners share %d colors", len(c.ownerStyles), len(ownerByStyle))
	}
	for style, name := range ownerByStyle {
		if c.OwnerStyle(name) != style {
			t.Errorf("%s changed color", name)
		}
	}
}

func TestPaletteAllowsDuplicateOwnerColors(t *testing.T) {
	c := New(RenderOptions{Theme: Dark})
	c.ownerStyles = []Style{c.Accent, c.Accent, c.Accent}
	for _, name := range []string{"ada", "bo", "cy", "di"} {
		c.AssignOwnerColor(name)
		if style := c.OwnerStyle(name); style != c.Accent {
			t.Errorf("style of %s = %q, expected the accent style", name, style)
		}
	}
}
