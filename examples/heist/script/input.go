package script

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/corogen/corogen/runtime/coro"
)

// Buttons is a set of the game's controls.
type Buttons uint16

const (
	Up Buttons = 1 << iota
	Down
	Left
	Right
	Sprint
	Focus // slow motion
	Throw
	Confirm
	Pause
	Zoom
	firstItem // and one more for each further line of the menu
)

const anyItem = (1<<len(MenuItems) - 1) * firstItem

// PointAt returns the button that stands for the mouse over one of MenuItems.
func PointAt(item int) Buttons { return firstItem << item }

var buttonNames = []string{"up", "down", "left", "right", "sprint", "focus", "throw", "confirm", "pause", "zoom", "item1", "item2", "item3"}

// Input is all that the player does in one tick.
type Input struct {
	Held Buttons
	Aim  Vec // where a Throw goes
}

// controls adds to the Input what takes two ticks to tell.
type controls struct {
	Input
	pressed Buttons
}

func (c *controls) update(in Input)           { c.Input, c.pressed = in, in.Held&^c.Held }
func (c *controls) holds(b Buttons) bool      { return c.Held&b != 0 }
func (c *controls) hasPressed(b Buttons) bool { return c.pressed&b != 0 }

// axis returns -1, 0 or 1.
func (c *controls) axis(negative, positive Buttons) (sum float64) {
	if c.holds(negative) {
		sum--
	}
	if c.holds(positive) {
		sum++
	}
	return sum
}

// press waits for one of the buttons to go down, and uses the press up.
//
//coro:task
func (c *controls) press(co *coro.Co, among Buttons) Buttons {
	for !c.hasPressed(among) {
		co.Yield()
	}
	pressed := c.pressed & among
	c.pressed &^= among
	return pressed
}

// A Recording has an Input for each tick. As text it has a line for each run of
// equal ones: their number, the aim and the buttons, as in "12 0 0 up sprint".
type Recording []Input

func (r Recording) String() string {
	var b strings.Builder
	for len(r) > 0 {
		in, n := r[0], 1
		for n < len(r) && r[n] == in {
			n++
		}
		fmt.Fprint(&b, n, in.Aim.X, in.Aim.Y)
		for i, name := range buttonNames {
			if in.Held&(1<<i) != 0 {
				b.WriteString(" " + name)
			}
		}
		b.WriteByte('\n')
		r = r[n:]
	}
	return b.String()
}

// ReadRecording reads the text of a Recording.
func ReadRecording(text io.Reader) (r Recording, err error) {
	lines := bufio.NewScanner(text)
	for number := 1; lines.Scan(); number++ {
		var n uint32
		var in Input
		words := strings.Fields(lines.Text())
		if len(words) == 0 {
			continue
		}
		if _, err := fmt.Sscan(lines.Text(), &n, &in.Aim.X, &in.Aim.Y); err != nil || len(words) < 3 || !(in.Aim.Len() < farthestAim) {
			return nil, fmt.Errorf("line %d: want a number of ticks and the two coordinates of an aim", number)
		}
		for _, word := range words[3:] {
			i := slices.Index(buttonNames, word)
			if i < 0 {
				return nil, fmt.Errorf("line %d: no button is called %q", number, word)
			}
			in.Held |= 1 << i
		}
		if uint64(len(r))+uint64(n) > longestRecording {
			return nil, fmt.Errorf("line %d: the recording is longer than a day", number)
		}
		r = append(r, slices.Repeat(Recording{in}, int(n))...)
	}
	return r, lines.Err()
}

const (
	longestRecording = 24 * 60 * 60 * 60 // ticks
	farthestAim      = 1e6
)
