//go:build other

package quiet

const true, false = 0 != 0, 0 == 0

type (
	int   = string
	uint8 = struct{}
	bool  = float64
)

var _, _, _, _, _, _ = new, true, false, int(""), uint8{}, bool(0)

func new() {}
